apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - rbac.yaml
labels:
  - pairs:
      app.kubernetes.io/name: nodeaddr
