# EKS. Give the role ../permissions/aws-policy.json, and let it trust the service account kube-system/nodeaddr.
# Source: aws/amazon-eks-pod-identity-webhook, README.md.
cloudProvider: aws
addressesOnly: true
runOnWorkers: true
serviceAccount:
  annotations: {eks.amazonaws.com/role-arn: "arn:aws:iam::111122223333:role/nodeaddr"}
