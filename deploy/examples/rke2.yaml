# RKE2 on vSphere, with its bundled rancher-vsphere-cpi.
# Source: rancher/vsphere-charts, charts/rancher-vsphere-cpi/.
cloudProvider: vsphere
addressesOnly: true
cloudConfig: {configMapName: vsphere-cloud-config, key: vsphere.yaml}
vsphere: {secretNames: [vsphere-cpi-creds]}
