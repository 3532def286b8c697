package io.nodeaddr.app.doctor;

/**
 * One check's evidence against one Node. Symptoms with the same cause and advice become one finding.
 *
 * @param cause a sentence that fits any number of Nodes
 * @param evidence a clause about this Node
 */
record Symptom(Code code, ClusterNode node, String cause, String evidence, Fix fix) {}
