package io.nodeaddr.controller.node;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;

/** Looks up a batch of Nodes off the loop, and brings each answer back with the batch's generation. */
public final class CloudCaller {
    private static final Lookup NO_ANSWER = new Lookup.Unknown("the cloud's client gave no answer.");

    private final Loop loop;
    private final AtomicInteger depth = new AtomicInteger();
    private final Multiset<Cloud> inUse = HashMultiset.create();
    private Cloud cloud;
    private long latestGeneration;

    public CloudCaller(Loop loop, Cloud cloud) {
        this.loop = loop;
        this.cloud = cloud;
    }

    /** How many Nodes are being looked up. May be called from any thread. */
    public int depth() {
        return depth.get();
    }

    long latestGeneration() {
        return latestGeneration;
    }

    /** The former client is closed when its last batch has ended. */
    public void use(Cloud replacement) {
        Cloud former = cloud;
        cloud = replacement;
        closeIfRetired(former);
    }

    void expireCaches() {
        cloud.expireCaches();
    }

    /** Calls {@code answered} exactly once for each Node that is still managed, and then {@code done}. */
    void lookUp(
            Operation operation,
            Collection<TrackedNode> nodes,
            BiConsumer<TrackedNode, Answer> answered,
            Runnable done) {
        Map<NodeIdentity, TrackedNode> asked = new LinkedHashMap<>();
        nodes.stream()
                .filter(TrackedNode::isManaged)
                .forEach(node -> asked.put(node.state().identity(), node));
        Map<NodeIdentity, TrackedNode> unanswered = new LinkedHashMap<>(asked);
        long generation = ++latestGeneration;
        BiConsumer<NodeIdentity, Lookup> deliver = (identity, lookup) -> {
            TrackedNode node = unanswered.remove(identity);
            if (node != null) {
                depth.decrementAndGet();
                answered.accept(node, new Answer(generation, identity, lookup));
            }
        };
        Cloud client = cloud;
        inUse.add(client);
        depth.addAndGet(asked.size());
        loop.offload(() -> {
            try {
                operation.call(
                        client,
                        Collections.unmodifiableSet(asked.keySet()),
                        (identity, lookup) -> loop.post(() -> deliver.accept(identity, lookup)));
            } finally {
                loop.post(() -> {
                    asked.keySet().forEach(identity -> deliver.accept(identity, NO_ANSWER));
                    inUse.remove(client);
                    closeIfRetired(client);
                    done.run();
                });
            }
        });
    }

    private void closeIfRetired(Cloud client) {
        if (!client.equals(cloud) && !inUse.contains(client)) {
            loop.offload(client::close);
        }
    }

    /** {@link Cloud#find} or {@link Cloud#sweep}. */
    interface Operation {
        void call(Cloud cloud, Set<NodeIdentity> nodes, BiConsumer<NodeIdentity, Lookup> answer);
    }
}
