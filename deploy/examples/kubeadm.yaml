# kubeadm on OpenStack, with the CCM's own manifests.
# Source: kubernetes/cloud-provider-openstack, manifests/controller-manager/.
cloudProvider: openstack
addressesOnly: true
cloudConfig: {secretName: cloud-config, key: cloud.conf}
