apiVersion: v2
name: nodeaddr
description: Keeps the addresses of Kubernetes Nodes right on OpenStack, AWS, GCE, Azure, CloudStack, vSphere and bare metal.
type: application
version: 0.2.0
appVersion: 0.2.0
