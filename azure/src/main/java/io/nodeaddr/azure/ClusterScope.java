package io.nodeaddr.azure;

/**
 * Where the cluster's VMs are.
 *
 * @param group for a Node that names no other
 * @param hasUniformSets whether a Node's name is looked for in uniform scale sets too
 */
record ClusterScope(String subscription, String group, boolean hasUniformSets) {}
