# A cluster with no cloud API, or beside the CCM of a cloud that nodeaddr does not know.
# Source: your own inventory, by kubectl -n kube-system create configmap nodeaddr-hosts --from-file=hosts
cloudProvider: hosts
addressesOnly: true
servingCerts: {approve: true}
