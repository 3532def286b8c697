package io.nodeaddr.cloudstack;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import io.nodeaddr.cloud.lookup.NameMatch;
import io.nodeaddr.cloud.lookup.Uuids;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The VMs that a list has shown so far, less those that can be no Node's. */
final class ListedVms implements VmSource {
    private final SetMultimap<String, NodeIdentity> nodesById = HashMultimap.create();
    private final SetMultimap<String, NodeIdentity> nodesByName = HashMultimap.create();
    private final Map<String, Vm> vms = new HashMap<>();
    private final SetMultimap<String, String> idsByName = HashMultimap.create();

    ListedVms(List<NodeIdentity> nodes) {
        for (NodeIdentity node : nodes) {
            ProviderIds.vmId(node.providerId()).ifPresent(id -> nodesById.put(id, node));
            Uuids.parse(node.systemUuid()).ifPresent(id -> nodesById.put(id, node));
            if (!node.namesInstance()) {
                nodesByName.put(fold(node.name()), node);
                nodesByName.put(NameMatch.labelOf(node.name()), node);
            }
        }
    }

    /** Gives the Nodes that the VM may bear on. */
    Set<NodeIdentity> add(Vm vm) {
        Set<NodeIdentity> nodes = Sets.union(nodesById.get(vm.id()), nodesByName.get(fold(vm.name())));
        if (!nodes.isEmpty()) {
            vms.put(vm.id(), vm);
            idsByName.put(fold(vm.name()), vm.id());
        }
        return nodes;
    }

    @Override
    public Optional<Vm> withId(String id) {
        return Optional.ofNullable(vms.get(id));
    }

    @Override
    public List<Vm> named(String name) {
        return idsByName.get(fold(name)).stream()
                .flatMap(id -> withId(id).stream())
                .toList();
    }

    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
