# A workload cluster of Cluster API on OpenStack.
# Source: kubernetes-sigs/cluster-api-provider-openstack, docs/book/src/topics/external-cloud-provider.md.
cloudProvider: openstack
addressesOnly: true
cloudConfig:
  secretName: cloud-config
  # If cloud.conf has a ca-file, add that path to cloudConfig.files.
