package io.nodeaddr.cloud.lookup;

import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The search of a cloud that can get one instance, or list them all. A few Nodes are asked for singly, and many are
 * found in the list. Absence from a list proves nothing, so whatever it missed or failed on is then asked for singly.
 */
public final class ListOrGet {
    /** Up to here, a request for each Node is sooner done than a page of a project that may be large. */
    private static final int FEW = 12;

    private static final int CALLS_AT_ONCE = 8;
    private static final int FAILURES_IN_A_ROW = 5;

    /** A single request costs about as much as listing this many instances. */
    private static final int STRANGERS_PER_NODE = 40;

    private ListOrGet() {}

    /** How many calls to one service a search for so many Nodes makes at once. */
    public static int callsAtOnce(int nodes) {
        return nodes <= FEW ? nodes : CALLS_AT_ONCE;
    }

    /** Lists on the calling thread, and forks the single requests. */
    public static void run(Search search, Collection<NodeIdentity> nodes, Source source) {
        Listing listing = new Listing(nodes);
        try {
            if (nodes.size() > FEW) {
                source.list(listing);
            }
        } catch (CloudException e) {
            // One instance or zone can break every list while the others still answer singly. Only a cloud that asks
            // for fewer calls is not tried that way.
            if (e.kind() == Kind.THROTTLED) {
                search.fail(listing.leftovers(), e);
                return;
            }
        }
        // Shuffled, so that the same few failing instances cannot stop the others at every try.
        List<NodeIdentity> leftovers = new ArrayList<>(listing.leftovers());
        Collections.shuffle(leftovers);
        Map<String, Breaker> breakers = new HashMap<>();
        for (NodeIdentity node : leftovers) {
            Breaker breaker = breakers.computeIfAbsent(source.zoneOf(node), zone -> new Breaker(FAILURES_IN_A_ROW));
            search.fork(List.of(node), () -> breaker.run(() -> source.get(node)));
        }
    }

    /** A cloud's two ways of asking. Both hand over their answers themselves, and throw if a call fails. */
    public interface Source {
        /** Reads pages while {@link Listing#isWorthGoingOn}. */
        void list(Listing listing);

        void get(NodeIdentity node);

        /** An outage in one zone does not stop the requests to another. */
        default String zoneOf(NodeIdentity node) {
            return "";
        }
    }

    /** How far one pass through the list has come. */
    public static final class Listing {
        private final int wanted;
        private final Set<NodeIdentity> leftovers;
        private int useful;
        private int strangers;
        private int strangersInARow;

        private Listing(Collection<NodeIdentity> nodes) {
            this.wanted = nodes.size();
            this.leftovers = new LinkedHashSet<>(nodes);
        }

        /** Counts a listed instance, which may be of use to some Node or is a stranger. */
        public void saw(boolean ofUse) {
            useful += ofUse ? 1 : 0;
            strangers += ofUse ? 0 : 1;
            strangersInARow = ofUse ? 0 : strangersInARow + 1;
        }

        /** Says that the Node needs no single request. False if that was said before. */
        public boolean settle(NodeIdentity node) {
            return leftovers.remove(node);
        }

        public List<NodeIdentity> leftovers() {
            return List.copyOf(leftovers);
        }

        /** The last test keeps one deleted instance from making a search read all of a large project. */
        public boolean isWorthGoingOn() {
            return !leftovers.isEmpty()
                    && strangers <= wanted * STRANGERS_PER_NODE
                    && strangersInARow <= leftovers.size() * STRANGERS_PER_NODE;
        }

        /** About how many more instances must be listed to meet the rest, at the rate so far. */
        public long stillToList() {
            long ahead = (long) (wanted - useful) * (useful + strangers) / Math.max(1, useful);
            return ahead <= 0 ? Long.MAX_VALUE : Math.max(ahead, 2L * strangersInARow);
        }
    }
}
