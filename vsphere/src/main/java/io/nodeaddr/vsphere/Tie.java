package io.nodeaddr.vsphere;

import io.nodeaddr.core.model.Lookup.Match;
import io.nodeaddr.core.model.NodeIdentity;

/** A Node and the VM that was found for it. */
record Tie(NodeIdentity node, Site site, Vm vm, Match match) {}
