package io.nodeaddr.cloud.lookup;

import io.nodeaddr.core.model.Lookup.Match;
import io.nodeaddr.core.model.NodeIdentity;

/** A Node and its instance, as the cloud's API describes it, before it is mapped to the model. */
public record Matched<T>(NodeIdentity node, T instance, Match match) {}
