package io.nodeaddr.cloud.lookup;

import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/**
 * Finds the instances of many Nodes in the pages of a list, and those of a few with a get each. Absence from a list
 * proves nothing, so each Node that the list leaves open has its get too.
 */
public final class ListOrGet {
    /** Up to this many gets are faster than one page of a large project. */
    public static final int FEW = 12;

    private static final int PARALLEL_CALLS = 8;

    private ListOrGet() {}

    /** How many calls a search for this many Nodes makes at once. */
    public static int parallelism(int nodes) {
        return nodes <= FEW ? nodes : PARALLEL_CALLS;
    }

    /** Lists on the calling thread, and forks the gets. */
    public static <T> void run(Search search, Collection<NodeIdentity> nodes, InstanceSource<T> source) {
        List<NodeIdentity> rest = new ArrayList<>(nodes.size() > FEW ? list(search, nodes, source) : nodes);
        rest.removeIf(search::hasAnswer);
        // Shuffled, so that the same few failing instances cannot open the circuit breaker at every try.
        Collections.shuffle(rest);
        Batches.ofOne(search, source::get, source::zoneOf).start(rest);
    }

    /** One broken instance or zone can fail a list while gets still work. A cloud that throttles is not asked again. */
    public static boolean mayGetAfter(CloudException listFailure) {
        return listFailure.kind() != Kind.THROTTLED;
    }

    /** Returns the Nodes that the list leaves open. */
    private static <T> List<NodeIdentity> list(
            Search search, Collection<NodeIdentity> nodes, InstanceSource<T> source) {
        Listing<T> listing = new Listing<>(nodes, source);
        try {
            return listing.finish(source.list(listing));
        } catch (CloudException e) {
            List<NodeIdentity> rest = listing.finish(false);
            if (!mayGetAfter(e)) {
                search.fail(rest, e);
            }
            return rest;
        }
    }
}
