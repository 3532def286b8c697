#!/bin/sh
# Gives a vCenter user the built-in Read-only role on the inventory, which is System.Anonymous, System.View and
# System.Read. Run it with govc logged in as an administrator.
#
#   vsphere-role.sh 'VSPHERE.LOCAL\nodeaddr' /datacenter-a /datacenter-b
set -eu

user=${1:?Name the user, and then each datacenter by its inventory path.}
shift
: "${1:?Name each datacenter by its inventory path.}"

# The root folder alone, to log in and to list the datacenters.
govc permissions.set -principal "$user" -role ReadOnly -propagate=false /

# VMs, port groups, and the hosts, clusters and folders that carry zone tags.
for datacenter; do
    govc permissions.set -principal "$user" -role ReadOnly -propagate=true "$datacenter"
done

# Tags stand outside the inventory, where govc sets no permission.
cat <<'END'
If vsphere.conf names zone and region categories, one step is left. In the vSphere Client, under Tags & Custom
Attributes, give the user the Read-only role on both categories and their tags. A global permission also does that.
END
