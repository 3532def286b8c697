# You need not list this: --probe is the default. It lets a kustomization that lists it still build.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target:
      kind: DaemonSet|Deployment
      name: (openstack-|aws-|vsphere-)?cloud-controller-manager
    patch: |
      - {op: test, path: /spec/template/spec/containers/1/name, value: nodeaddr}
      - {op: add, path: /spec/template/spec/containers/1/args/-, value: --probe}
