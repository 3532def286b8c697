# Required: openstack, aws, gce, azure, cloudstack, vsphere, or hosts for a hosts file.
cloudProvider: ""

# Required, since a wrong guess either fights the cloud-controller-manager (CCM) or leaves new Nodes tainted.
# With true, nodeaddr writes only the addresses, and the CCM runs unchanged. The chart adds the fence, an admission policy
# that keeps the CCM from overwriting them. This needs Kubernetes 1.30 or later.
# With false, nodeaddr replaces the CCM's node controller, which you must switch off.
addressesOnly: null

# The keys of [Networking], each with a value or a list. A key replaces that key in cloud.conf. "" unsets it, and null
# leaves it to cloud.conf again. nodeaddr reloads a change without a restart.
networking: {}
#  internal-network-name: [k8s-gpu, k8s]
#  exclude-cidr: 10.99.0.0/16

# A move changes a running Node's first InternalIP, and waits while a check fails. So a working Node moves only once it is
# cordoned. With false, nodeaddr connects to no kubelet, which drops the checks kubelet, in-service and certificate.
probe: true
# Checks that a move need not pass: in-service, certificate, load-balancers or routes.
skipMoveChecks: []

image:
  # Build the image, and push it to a registry of your own.
  repository: nodeaddr
  # Empty: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Set one of secretName, configMapName, hostPath and contents, or none to read what the cloud's own CCM reads:
#
#   cloudProvider   source                            key            all keys appear in
#   openstack       Secret cloud-config               cloud.conf     /etc/config
#   aws, gce        no file                           cloud.conf     /etc/config
#   azure           host /etc/kubernetes/azure.json   azure.json     /etc/config
#   cloudstack      Secret cloudstack-secret          cloud-config   /config
#   vsphere         ConfigMap vsphere-cloud-config    vsphere.conf   /etc/cloud
#
# vSphere's name is the one in its CCM's Helm chart. Its plain manifests call the ConfigMap cloud-config.
cloudConfig:
  # A Secret or a ConfigMap in the release's namespace, and the file's key in it.
  secretName: ""
  configMapName: ""
  key: ""
  # A file of the node, which the pod's user must be able to read. If it is replaced, restart the pods.
  hostPath: ""
  # The file itself (--set-file), for a Secret that the chart makes.
  contents: ""
  # Files that cloud.conf names elsewhere. Each is a key of the same Secret or ConfigMap or, with no key, a file of the
  # node. If one is replaced, restart the pods.
  files: []
  #  - {path: /etc/kubernetes/cloud-ca.pem, key: ca.cert}

vsphere:
  # The Secrets that hold the logins. Empty: vsphere-cloud-secret.
  secretNames: []

# Labels to add to each new Node, as the vSphere CCM's --node-labels does.
nodeLabels: {}

# For a cluster over several regions, projects or clouds, install one release for each.
site:
  # Names the Lease and the release's objects nodeaddr-NAME. Empty: nodeaddr, which only one release can use.
  name: ""
  # The Nodes that this release serves, by matchLabels and matchExpressions. Empty: all.
  selector: {}

# The API server's URL, for a cluster where the ClusterIP of the "kubernetes" Service does not work yet.
# Its certificate must name this host.
apiServer: ""

# Log what would be written, and write nothing. A dry run installs no fence, and an upgrade to one keeps the release's
# fence as it is. `helm template` cannot see that fence and leaves it out, so to keep it there, put --dry-run in extraArgs.
dryRun: false

servingCerts:
  # Approve kubelet serving certificates, and add the rights to do so.
  approve: false
  dnsSuffixes: []
  cidrs: []
  # The tag, label or metadata key whose value is one more name of an instance.
  nameTag: ""

metrics:
  # Serve /metrics, without authentication, on all of the node's addresses and not only on 127.0.0.1.
  expose: false
  # A port of the node, which the probes use too. With 0 it is 10268, or one from 10400 to 10899 that site.name decides.
  port: 0
  # For the Prometheus Operator. Add the labels by which your Prometheus selects each. The PodMonitor needs expose.
  # The rules read the job nodeaddr, or nodeaddr-NAME for a site, and the PodMonitor gives the pods that job.
  podMonitor:
    enabled: false
    labels: {}
  prometheusRule:
    enabled: false
    labels: {}

# More flags for `nodeaddr run`, such as --moves-per-minute=2.
extraArgs: []
# For credentials, a proxy or JAVA_TOOL_OPTIONS.
extraEnv: []
# For any other files. They must be readable by user or group 65532.
extraVolumes: []
extraVolumeMounts: []

# One replica is the leader, and the others stand by. Each needs a node of its own, and only one fits every cluster.
# With 2, a leader outlasts a failed upgrade, and the loss of a node costs seconds where it would cost minutes.
replicas: 1
# How many replicas an upgrade may stop at once.
maxUnavailable: 1

resources:
  requests:
    cpu: 50m
    memory: 192Mi
  limits:
    memory: 384Mi

priorityClassName: system-cluster-critical

# Where the pods run; site.selector says which Nodes they serve. Whoever is root on these nodes gets nodeaddr's rights.
# The empty control-plane label matches any value of it.
nodeSelector:
  node-role.kubernetes.io/control-plane: ""
affinity: {}
# Run on any Linux node that fits the rest of nodeSelector, for a managed cluster that has no control-plane nodes.
runOnWorkers: false
# With false the pods need a CNI, so use that only with addressesOnly. GKE's workload identity needs false.
hostNetwork: true

# The taints of a cluster that has just been made. A cordon is not among them, so that a drain works.
tolerations:
  - {key: node.cloudprovider.kubernetes.io/uninitialized, operator: Exists}
  - {key: node.kubernetes.io/not-ready, operator: Exists}
  - {key: node.kubernetes.io/network-unavailable, operator: Exists}
  - {key: node-role.kubernetes.io/control-plane, operator: Exists}
  - {key: node-role.kubernetes.io/master, operator: Exists}
  - {key: node-role.kubernetes.io/etcd, operator: Exists}
  - {key: node.cluster.x-k8s.io/uninitialized, operator: Exists}
  - {key: node.cilium.io/agent-not-ready, operator: Exists}
  - {key: CriticalAddonsOnly, operator: Exists}

# Merged over user and group 65532, such as supplementalGroups for a file of the node.
podSecurityContext: {}
podAnnotations: {}
# A workload identity is bound by the pod's labels and the service account's annotations.
podLabels: {}
serviceAccount:
  annotations: {}
