# RKE2 on vSphere, with its bundled rancher-vsphere-cpi.
#
# Choose the network with node-ip in each host's /etc/rancher/rke2/config.yaml, which defaults to the default route's
# address. RKE2 passes that as the kubelet's --node-ip, which beats internal-network-name and internal-cidr. Only on a
# dual-stack node does it pass none, and there those keys choose.
#
# Source: rancher/vsphere-charts, charts/rancher-vsphere-cpi/; k3s-io/k3s, pkg/daemons/agent/, which RKE2 runs too.
cloudProvider: vsphere
addressesOnly: true
cloudConfig: {configMapName: vsphere-cloud-config, key: vsphere.yaml}
vsphere: {secretNames: [vsphere-cpi-creds]}
