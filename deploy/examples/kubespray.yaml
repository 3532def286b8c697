# kubespray with external_cloud_provider: openstack.
# Source: kubernetes-sigs/kubespray, roles/kubernetes-apps/external_cloud_controller/openstack/.
cloudProvider: openstack
addressesOnly: true
cloudConfig:
  secretName: external-openstack-cloud-config
  # cloud.conf names this file if external_openstack_cacert is set.
  files: [{path: /etc/kubernetes/external-openstack-cacert.pem, key: ca.cert}]
