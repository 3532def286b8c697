# Sets every value that chart 0.1.0 had. It must keep working as it is, given addressesOnly=false.
cloudProvider: aws
image: {repository: registry.example.com/nodeaddr, tag: 0.2.0-1}
imagePullSecrets: [{name: registry}]
cloudConfig:
  contents: |
    [Networking]
    internal-network-name = k8s
apiServer: https://[::1]:6443
dryRun: true
servingCerts: {approve: true, dnsSuffixes: [nodes.example.com], cidrs: [198.51.100.0/24, "2001:db8::/64"]}
metrics: {expose: true, port: 10269}
extraArgs: [--moves-per-minute=2]
extraEnv: [{name: AWS_REGION, value: eu-west-1}]
extraVolumes: [{name: ca, configMap: {name: cloud-ca}}]
extraVolumeMounts: [{name: ca, mountPath: /etc/cloud-ca, readOnly: true}]
nodeSelector: {node-role.kubernetes.io/control-plane: null, pool: system}
podAnnotations: {example.com/owner: platform}
podLabels: {tier: control-plane}
serviceAccount:
  annotations: {example.com/owner: platform}
