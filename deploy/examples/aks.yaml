# AKS. Give the identity ../permissions/azure-role.json on the node resource group, and federate it with the service
# account kube-system/nodeaddr.
# Source: Azure/azure-workload-identity, pkg/webhook/consts.go.
cloudProvider: azure
addressesOnly: true
runOnWorkers: true
# The workload identity supplies the login, so this file needs only to say where the VMs are.
cloudConfig:
  contents: '{"subscriptionId": "SUBSCRIPTION_ID", "resourceGroup": "NODE_RESOURCE_GROUP"}'
podLabels: {azure.workload.identity/use: "true"}
serviceAccount:
  annotations: {azure.workload.identity/client-id: CLIENT_ID}
