package io.nodeaddr.cloud.lookup;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** Tells a Node whose instance was made again from one whose instance is simply gone. */
public final class Successors {
    private Successors() {}

    /**
     * Runs a cloud's search. A Node whose providerID finds nothing is then looked for as if it had none, so that its
     * answer can name the instance that has taken the place of its own.
     *
     * @param isLocal whether the instance of a Node with this providerID would be here, and not in another region
     */
    public static void find(
            Set<NodeIdentity> nodes,
            BiConsumer<NodeIdentity, Lookup> answer,
            Predicate<String> isLocal,
            Finder finder) {
        find(nodes, answer, isLocal, finder, finder);
    }

    /** The same, where a successor needs another search than a Node without a providerID does. */
    public static void find(
            Set<NodeIdentity> nodes,
            BiConsumer<NodeIdentity, Lookup> answer,
            Predicate<String> mayHaveSuccessor,
            Finder finder,
            Finder successors) {
        Map<NodeIdentity, Lookup.Missing> orphans = new ConcurrentHashMap<>();
        finder.find(nodes, (node, lookup) -> {
            if (node.hasProviderId()
                    && lookup instanceof Lookup.Missing missing
                    && missing.successor().isEmpty()
                    && mayHaveSuccessor.test(node.providerId())) {
                orphans.put(node, missing);
            } else {
                answer.accept(node, lookup);
            }
        });
        ListMultimap<NodeIdentity, NodeIdentity> asNew = Multimaps.index(
                orphans.keySet(), node -> new NodeIdentity(node.name(), "", node.systemUuid(), node.labels()));
        successors.find(asNew.keySet(), (identity, lookup) -> {
            for (NodeIdentity node : asNew.get(identity)) {
                answer.accept(node, withSuccessor(node, requireNonNull(orphans.get(node)), lookup));
            }
        });
    }

    /** A guess is no ground for the advice to delete a Node. */
    private static Lookup withSuccessor(NodeIdentity node, Lookup.Missing missing, Lookup asNew) {
        return asNew instanceof Lookup.Found found
                        && !found.match().isGuess()
                        && !node.providerId().endsWith(found.instance().id())
                ? new Lookup.Missing(
                        missing.detail(), Optional.of(found.instance().id()))
                : missing;
    }

    /** A search that keeps the promises of {@link io.nodeaddr.cloud.Cloud#find}. */
    public interface Finder {
        void find(Set<NodeIdentity> nodes, BiConsumer<NodeIdentity, Lookup> answer);
    }
}
