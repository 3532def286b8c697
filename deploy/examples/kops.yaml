# kOps on OpenStack.
# Source: kubernetes/kops, upup/models/cloudup/resources/addons/openstack.addons.k8s.io/.
cloudProvider: openstack
addressesOnly: true
cloudConfig: {secretName: openstack-project, key: cloud.config}
