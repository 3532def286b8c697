# k3s on OpenStack, with the CCM's own manifests. The servers need disable-cloud-controller, and every node needs
# kubelet-arg: cloud-provider=external.
#
# Choose the network with node-ip or flannel-iface in each host's /etc/rancher/k3s/config.yaml, or k3s takes the default
# route's address. It passes that as the kubelet's --node-ip, which beats internal-network-name and internal-cidr. Only on
# a dual-stack node does it pass none, and there those keys choose.
#
# Source: k3s-io/k3s, pkg/daemons/agent/; kubernetes/cloud-provider-openstack, manifests/controller-manager/.
cloudProvider: openstack
addressesOnly: true
cloudConfig: {secretName: cloud-config, key: cloud.conf}
