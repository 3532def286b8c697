# OpenShift on OpenStack. Install it with --namespace openshift-cloud-controller-manager, where these objects are.
# Source: openshift/cluster-cloud-controller-manager-operator, pkg/cloud/openstack/.
cloudProvider: openstack
addressesOnly: true
# If cloud.conf has a ca-file, add that path to cloudConfig.files.
cloudConfig: {configMapName: cloud-conf}
extraVolumes:
  - {name: clouds, secret: {secretName: openstack-cloud-credentials}}
  - {name: trusted-ca, configMap: {name: ccm-trusted-ca, items: [{key: ca-bundle.crt, path: tls-ca-bundle.pem}]}}
extraVolumeMounts:
  - {name: clouds, mountPath: /etc/openstack/secret, readOnly: true}
  - {name: trusted-ca, mountPath: /etc/pki/ca-trust/extracted/pem, readOnly: true}
nodeSelector: {node-role.kubernetes.io/control-plane: null, node-role.kubernetes.io/master: ""}
