package io.nodeaddr.azure;

import com.google.common.base.Ascii;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.SetMultimap;
import io.nodeaddr.azure.ArmResource.Vm;
import io.nodeaddr.cloud.lookup.Candidates;
import io.nodeaddr.cloud.lookup.Uuids;
import io.nodeaddr.core.model.Lookup.Match;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The VMs that have been read and that Nodes without a providerID could be on, and the rule that chooses among them. */
final class NameCandidates {
    private static final Pattern REGIONAL_NAME = Pattern.compile("[^.]+\\.([^.]+)\\.cloudapp\\.azure\\.com");

    private final SetMultimap<String, NodeIdentity> nodesByKey =
            MultimapBuilder.hashKeys().hashSetValues(1).build();
    private final Map<String, Map<ResourceId, Vm>> vmsByKey = new HashMap<>();

    NameCandidates(Collection<NodeIdentity> nodes) {
        for (NodeIdentity node : nodes) {
            nodesByKey.put(Candidates.labelOf(node.name()), node);
            uuidsOf(node).forEach(uuid -> nodesByKey.put(uuid, node));
        }
        nodesByKey.removeAll("");
    }

    /** Returns the Nodes whose name and systemUUID are both this VM's. No other VM can change that. */
    List<NodeIdentity> add(Vm vm) {
        Stream.of(Candidates.labelOf(vm.name()), Candidates.labelOf(vm.computerName()), vm.uuid())
                .filter(nodesByKey::containsKey)
                .forEach(key -> vmsByKey.computeIfAbsent(key, unused -> new LinkedHashMap<>(2))
                        .put(vm.ref(), vm));
        return nodesByKey.get(vm.uuid()).stream()
                .filter(node -> uuidsOf(node).contains(vm.uuid()) && hasNameOf(node, vm) && !isElsewhere(node, vm))
                .toList();
    }

    Candidates<Vm> match(NodeIdentity node) {
        return Candidates.among(
                vmsWith(Candidates.labelOf(node.name())).stream()
                        .filter(vm -> !isElsewhere(node, vm))
                        .toList(),
                vm -> hasNameOf(node, vm),
                () -> matchSystemUuid(node).instances());
    }

    Candidates<Vm> matchSystemUuid(NodeIdentity node) {
        return new Candidates<>(
                uuidsOf(node).stream()
                        .flatMap(uuid ->
                                vmsWith(uuid).stream().filter(vm -> vm.uuid().equals(uuid)))
                        .distinct()
                        .toList(),
                Match.SYSTEM_UUID);
    }

    private Collection<Vm> vmsWith(String key) {
        return vmsByKey.getOrDefault(key, Map.of()).values();
    }

    private static boolean hasNameOf(NodeIdentity node, Vm vm) {
        return vm.name().equalsIgnoreCase(node.name()) || vm.computerName().equalsIgnoreCase(node.name());
    }

    /** Whether the Node's domain names another region than the VM's, or is not that of the VM's computer name. */
    private static boolean isElsewhere(NodeIdentity node, Vm vm) {
        String name = Ascii.toLowerCase(node.name());
        Matcher regional = REGIONAL_NAME.matcher(name);
        return regional.matches()
                ? !regional.group(1).equals(vm.location())
                : name.contains(".")
                        && vm.computerName().contains(".")
                        && !name.equals(vm.computerName())
                        && !name.equals(vm.name());
    }

    private static List<String> uuidsOf(NodeIdentity node) {
        String uuid = Ascii.toLowerCase(node.systemUuid());
        return List.of(uuid, Uuids.swapped(uuid));
    }
}
