package io.nodeaddr.core.policy;

import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.core.model.NodeState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The last known instance of each Node, for the rules that look across Nodes. Not thread-safe. */
public final class NodeIndex implements Neighbours {
    private final Map<String, NodeIdentity> identities = new HashMap<>();
    private final Map<String, Instance> instances = new HashMap<>();
    private final Set<String> unknown = new TreeSet<>();
    private final AddressClaims claims = new AddressClaims();

    /** Built on first use: few clusters declare routed addresses, and some have fifty addresses a node. */
    private @Nullable SetMultimap<IpAddress, String> holders;

    /** Built on first use too, since most clusters need no guess. */
    private @Nullable SetMultimap<String, String> byMatchKey;

    /**
     * Takes in what a Node says of itself. One that is left alone belongs here too, since it may hold an instance.
     *
     * @return whether that changed anything
     */
    public boolean identify(NodeIdentity node) {
        boolean changed = !node.equals(identities.get(node.name()));
        if (changed) {
            reindex(node.name(), () -> identities.put(node.name(), node));
        }
        return changed;
    }

    /**
     * Takes in the addresses that a Node has and declares, even if it is left alone.
     *
     * @return those whose {@link #contendersFor contenders} may have changed
     */
    public Set<IpAddress> observe(NodeState node) {
        return claims.update(node.name(), node);
    }

    /** The same for a Node that was deleted. */
    public Set<IpAddress> release(String node) {
        return claims.update(node, null);
    }

    /** Says that a Node exists, and that nothing is known of its instance yet. */
    public void expect(String node) {
        reindex(node, () -> instances.remove(node));
        unknown.add(node);
    }

    /**
     * Takes an answer in. An unknown one keeps what was known, so that one failing Node does not block the others.
     *
     * @return whether that changed anything
     */
    public boolean record(String node, Lookup lookup) {
        if (lookup instanceof Lookup.Unknown) {
            return false;
        }
        Instance instance = lookup instanceof Lookup.Found found ? found.instance() : null;
        boolean changed = unknown.remove(node) || !Objects.equals(instance, instances.get(node));
        reindex(node, () -> instances.compute(node, (name, former) -> instance));
        return changed;
    }

    public void remove(String node) {
        unknown.remove(node);
        reindex(node, () -> {
            instances.remove(node);
            identities.remove(node);
        });
    }

    /** Whether the Node is on the instance, or may be for all that is known. */
    public boolean mayClaim(NodeIdentity node, Instance instance) {
        return unknown.contains(node.name())
                || isOn(node.name(), instance.id())
                || node.providerId().equals(instance.providerId());
    }

    @Override
    public Holders holdersOf(IpAddress address, String exceptInstanceId) {
        if (holders == null) {
            holders = MultimapBuilder.hashKeys().treeSetValues().build();
            instances.keySet().forEach(this::index);
        }
        List<String> others = holders.get(address).stream()
                .filter(node -> !isOn(node, exceptInstanceId))
                .toList();
        return new Holders(others, Collections.unmodifiableSet(unknown));
    }

    @Override
    public List<String> contendersFor(IpAddress address, NodeState node) {
        return claims.contendersFor(address, node);
    }

    /** Only Nodes that could be on the instance count, so that one whose look-up fails holds up no stranger. */
    @Override
    public Claimants claimantsOf(Instance instance, String guesser) {
        List<String> claimants = new ArrayList<>();
        List<String> unanswered = new ArrayList<>();
        for (String name : lookAlikesOf(guesser)) {
            NodeIdentity node = identities.getOrDefault(name, new NodeIdentity(name, "", ""));
            if (isOn(name, instance.id()) || MatchKeys.holds(node, instance)) {
                claimants.add(name);
            } else if (unknown.contains(name)) {
                if (MatchKeys.resembles(node, instance) || MatchKeys.couldLeadTo(node, instance, guesser)) {
                    unanswered.add(name);
                }
            } else if (!instances.containsKey(name) && MatchKeys.resembles(node, instance)) {
                claimants.add(name);
            }
        }
        return new Claimants(claimants, unanswered);
    }

    /** The other Nodes, by name, whose {@link #claimantsOf claimants} can include this one, or the reverse. */
    public Set<String> lookAlikesOf(String node) {
        if (byMatchKey == null) {
            byMatchKey = MultimapBuilder.hashKeys().hashSetValues(1).build();
            Sets.union(identities.keySet(), instances.keySet()).forEach(this::index);
        }
        Set<String> others = new TreeSet<>();
        for (String key : matchKeysOf(node)) {
            others.addAll(byMatchKey.get(key));
        }
        others.remove(node);
        return others;
    }

    private boolean isOn(String node, String instanceId) {
        Instance known = instances.get(node);
        return known != null && known.id().equals(instanceId);
    }

    private Set<String> matchKeysOf(String node) {
        NodeIdentity identity = identities.get(node);
        Instance instance = instances.get(node);
        return Sets.union(
                identity == null ? Set.of() : MatchKeys.of(identity),
                instance == null ? Set.of() : MatchKeys.of(instance));
    }

    private void reindex(String node, Runnable change) {
        updateIndexes(node, false);
        change.run();
        index(node);
    }

    private void index(String node) {
        updateIndexes(node, true);
    }

    private void updateIndexes(String node, boolean add) {
        SetMultimap<IpAddress, String> addresses = holders;
        Instance instance = instances.get(node);
        if (addresses != null && instance != null) {
            forEachAddress(instance, address -> update(addresses.get(address), node, add));
        }
        SetMultimap<String, String> keys = byMatchKey;
        if (keys != null) {
            matchKeysOf(node).forEach(key -> update(keys.get(key), node, add));
        }
    }

    private static void update(Set<String> entry, String node, boolean add) {
        if (add) {
            entry.add(node);
        } else {
            entry.remove(node);
        }
    }

    private static void forEachAddress(Instance instance, Consumer<IpAddress> action) {
        for (Nic nic : instance.nics()) {
            nic.ips().forEach(action);
            nic.routed().stream().filter(Cidr::isSingleHost).map(Cidr::network).forEach(action);
        }
    }
}
