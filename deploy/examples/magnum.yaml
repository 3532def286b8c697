# Magnum with its Cluster API driver. The same Secret holds the cloud's CA, which cloud.conf names as /etc/config/ca.crt.
# Source: vexxhost/magnum-cluster-api, magnum_cluster_api/resources.py.
cloudProvider: openstack
addressesOnly: true
cloudConfig: {secretName: cloud-config, key: cloud.conf}
