package io.nodeaddr.cloud.lookup;

import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.SetMultimap;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** One pass through a cloud's list. It keeps only the instances that a Node without an answer may need. */
public final class Listing<T> {
    /** One get costs about as much as listing this many instances. */
    private static final int INSTANCES_PER_GET = 40;

    private final InstanceSource<T> source;
    private final int nodeCount;
    private final Set<NodeIdentity> pending;
    private final SetMultimap<LookupKey, NodeIdentity> pendingByKey =
            MultimapBuilder.hashKeys().hashSetValues(1).build();
    private final Map<LookupKey, Map<Object, T>> instances = new HashMap<>();
    private int related;
    private int unrelated;
    private int unrelatedInARow;

    Listing(Collection<NodeIdentity> nodes, InstanceSource<T> source) {
        this.source = source;
        this.nodeCount = nodes.size();
        this.pending = new LinkedHashSet<>(nodes);
        nodes.forEach(node -> source.keysOf(node).forEach(key -> pendingByKey.put(key, node)));
    }

    /**
     * Answers for the Nodes whose instance is certain after this page.
     *
     * @param read is called only for an item that has a Node's key. It gives nothing for one to leave out
     * @return whether the next page is worth reading
     */
    public <R> boolean addPage(List<R> page, Function<R, List<LookupKey>> keysOf, Function<R, Optional<T>> read) {
        Set<NodeIdentity> certain = new LinkedHashSet<>();
        for (R item : page) {
            List<LookupKey> keys = keysOf.apply(item).stream()
                    .filter(pendingByKey::containsKey)
                    .toList();
            if (keys.isEmpty()) {
                unrelated++;
                unrelatedInARow++;
            } else {
                related++;
                unrelatedInARow = 0;
                read.apply(item).ifPresent(instance -> certain.addAll(add(instance, keys)));
            }
        }
        answer(List.copyOf(certain));
        // The last test keeps one deleted instance from making a search read all of a large project.
        return !pending.isEmpty()
                && unrelated <= nodeCount * INSTANCES_PER_GET
                && unrelatedInARow <= pending.size() * INSTANCES_PER_GET;
    }

    /** Estimates, from the rate so far, how many more instances must be listed to reach the remaining Nodes. */
    public long estimateRemaining() {
        long ahead = (long) (nodeCount - related) * (related + unrelated) / Math.max(1, related);
        return ahead <= 0 ? Long.MAX_VALUE : Math.max(ahead, 2L * unrelatedInARow);
    }

    /** Answers for the Nodes that the list decides, and returns the others. */
    List<NodeIdentity> finish(boolean isComplete) {
        answer(pending.stream()
                .filter(node -> source.isDecided(node, this::instancesWith, isComplete))
                .toList());
        return List.copyOf(pending);
    }

    /** Returns the Nodes that this instance certainly belongs to. */
    private List<NodeIdentity> add(T instance, List<LookupKey> keys) {
        Object id = source.idOf(instance);
        keys.forEach(key ->
                instances.computeIfAbsent(key, unused -> new LinkedHashMap<>(2)).put(id, instance));
        return keys.stream()
                .flatMap(key -> pendingByKey.get(key).stream())
                .filter(node -> source.isCertain(node, instance))
                .toList();
    }

    private void answer(List<NodeIdentity> nodes) {
        source.answer(nodes, this::instancesWith);
        for (NodeIdentity node : nodes) {
            pending.remove(node);
            for (LookupKey key : source.keysOf(node)) {
                pendingByKey.remove(key, node);
                if (!pendingByKey.containsKey(key)) {
                    instances.remove(key);
                }
            }
        }
    }

    private List<T> instancesWith(LookupKey key) {
        return List.copyOf(instances.getOrDefault(key, Map.of()).values());
    }
}
