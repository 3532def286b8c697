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

/** Tells a Node whose instance was replaced from one whose instance is just gone. */
public final class ReplacedInstances {
    private ReplacedInstances() {}

    /**
     * Runs a cloud's search. A Node whose providerID finds nothing is then searched for without it, so that its answer
     * can name the replacement.
     *
     * @param isLocal whether a replacement for the instance with this providerID would be here, not in another region
     */
    public static void find(
            Set<NodeIdentity> nodes,
            BiConsumer<NodeIdentity, Lookup> answer,
            Predicate<String> isLocal,
            Finder finder) {
        Map<NodeIdentity, Lookup.Missing> gone = new ConcurrentHashMap<>();
        finder.find(nodes, (node, lookup) -> {
            if (node.hasProviderId()
                    && lookup instanceof Lookup.Missing missing
                    && missing.replacement().isEmpty()
                    && isLocal.test(node.providerId())) {
                gone.put(node, missing);
            } else {
                answer.accept(node, lookup);
            }
        });
        ListMultimap<NodeIdentity, NodeIdentity> withoutProviderId = Multimaps.index(
                gone.keySet(), node -> new NodeIdentity(node.name(), "", node.systemUuid(), node.labels()));
        finder.find(withoutProviderId.keySet(), (identity, lookup) -> {
            for (NodeIdentity node : withoutProviderId.get(identity)) {
                answer.accept(node, withReplacement(node, requireNonNull(gone.get(node)), lookup));
            }
        });
    }

    /**
     * The ID of the instance that may have replaced a stopped one: the Node's systemUUID, if that differs. It is for
     * clouds whose instance IDs are systemUUIDs.
     */
    public static Optional<String> possibleReplacement(NodeIdentity node, String instanceId, boolean isStopped) {
        return isStopped ? Uuids.parse(node.systemUuid()).filter(id -> !id.equals(instanceId)) : Optional.empty();
    }

    /** A replacement leads to the advice to delete the Node, so a guess does not count. */
    private static Lookup withReplacement(NodeIdentity node, Lookup.Missing missing, Lookup byName) {
        return byName instanceof Lookup.Found found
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
