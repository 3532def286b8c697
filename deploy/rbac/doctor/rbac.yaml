# Enough for every check of `nodeaddr doctor` but the calls to kubelets.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: nodeaddr-doctor
rules:
  - apiGroups: [""]
    resources: [nodes, services, pods]
    verbs: [list]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [cluster-info, kubeadm-config, cilium-config]
    verbs: [get]
  - apiGroups: [certificates.k8s.io]
    resources: [certificatesigningrequests]
    verbs: [list]
  - apiGroups: [networking.k8s.io]
    resources: [servicecidrs]
    verbs: [list]
  - apiGroups: [cilium.io]
    resources: [ciliumnodes]
    verbs: [list]
---
# For the calls to kubelets. Even get on nodes/proxy opens the kubelet's whole API, which can run a command in any pod.
# Bind it only to those who may be root on the Nodes.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: nodeaddr-doctor-kubelets
rules:
  - apiGroups: [""]
    resources: [nodes/proxy]
    verbs: [get]
