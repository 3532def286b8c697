# For deploy/fence. Kustomize reads no file outside its own folder, and a chart none outside the chart.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - fence.yaml
