# kubespray with external_cloud_provider: openstack.
#
# Choose the network with each host's `ip` (and `ip6`) in the inventory, which defaults to the default route's address.
# kubespray always passes that as the kubelet's --node-ip, which beats internal-network-name and internal-cidr.
# If you set external_openstack_network_internal_networks, list that network, since the CCM must know the address too.
#
# Source: kubernetes-sigs/kubespray, roles/kubernetes-apps/external_cloud_controller/openstack/, roles/network_facts/ and
# roles/kubernetes/node/.
cloudProvider: openstack
addressesOnly: true
cloudConfig:
  secretName: external-openstack-cloud-config
  # cloud.conf names this file if external_openstack_cacert is set.
  files: [{path: /etc/kubernetes/external-openstack-cacert.pem, key: ca.cert}]
