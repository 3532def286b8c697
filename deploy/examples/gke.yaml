# GKE. Give the Google service account ../permissions/gce-role.yaml, and let kube-system/nodeaddr act as it.
# Source: terraform-google-modules/terraform-google-kubernetes-engine, modules/workload-identity/.
cloudProvider: gce
addressesOnly: true
runOnWorkers: true
# A pod on the host's network would get the node's identity.
hostNetwork: false
serviceAccount:
  annotations: {iam.gke.io/gcp-service-account: nodeaddr@PROJECT.iam.gserviceaccount.com}
