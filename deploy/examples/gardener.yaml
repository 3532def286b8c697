# A Gardener shoot on OpenStack. Its CCM and the credentials are in the seed, so make a Secret of your own first:
#   kubectl -n kube-system create secret generic nodeaddr-cloud-config --from-file=cloud.conf
# Source: gardener/gardener-extension-provider-openstack, charts/internal/.
cloudProvider: openstack
addressesOnly: true
runOnWorkers: true
cloudConfig: {secretName: nodeaddr-cloud-config}
