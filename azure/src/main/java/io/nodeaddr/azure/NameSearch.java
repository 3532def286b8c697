package io.nodeaddr.azure;

import com.google.common.base.Ascii;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.SetMultimap;
import io.nodeaddr.azure.ArmResource.Vm;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.lookup.Candidates;
import io.nodeaddr.cloud.lookup.Uuids;
import io.nodeaddr.core.model.Lookup.Match;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the VMs of Nodes without a providerID, in one resource group. It must list them: only the computer name ties
 * a scale set's VM to its Node, and no call filters by that.
 */
final class NameSearch {
    /** A uniform scale set appends the VM's number to its prefix, as this many base-36 digits. */
    private static final int DIGITS = 6;

    private static final Pattern REGIONAL_NAME = Pattern.compile("[^.]+\\.([^.]+)\\.cloudapp\\.azure\\.com");

    private final Set<String> keys = new HashSet<>();
    private final SetMultimap<String, Vm> byKey =
            MultimapBuilder.hashKeys().hashSetValues(1).build();

    /** Makes the calls, and throws if one fails: a list that was not read could hide a VM of the same name. */
    NameSearch(Arm arm, ListScope group, boolean hasUniformSets, List<NodeIdentity> nodes) {
        Set<String> prefixes = new HashSet<>();
        for (NodeIdentity node : nodes) {
            String label = Candidates.labelOf(node.name());
            keys.add(label);
            keys.addAll(uuidsOf(node));
            prefixes.add(label.substring(0, Math.max(0, label.length() - DIGITS)));
        }
        keys.remove("");
        arm.vms(group, this::keep);
        if (hasUniformSets) {
            arm.uniformSets(group).stream()
                    .filter(set -> prefixes.contains(set.prefix()))
                    .forEach(set -> arm.vms(set.scope(), this::keep));
        }
    }

    /** The VM whose name and ID are both the Node's. It takes one request, where the lists can take half a minute. */
    static Optional<Vm> getByName(Arm arm, ListScope group, NodeIdentity node) {
        if (node.systemUuid().isEmpty() || !ResourceId.NAME.matcher(node.name()).matches()) {
            return Optional.empty();
        }
        try {
            return arm.vm(new ResourceId(group.subscription(), group.group(), List.of(node.name())))
                    .filter(vm -> uuidsOf(node).contains(vm.uuid()));
        } catch (CloudException e) {
            return Optional.empty(); // the lists decide, or report the failure
        }
    }

    Candidates<Vm> match(NodeIdentity node) {
        return Candidates.among(
                byKey.get(Candidates.labelOf(node.name())).stream()
                        .filter(vm -> !isElsewhere(node, vm))
                        .toList(),
                vm -> vm.name().equalsIgnoreCase(node.name())
                        || vm.computerName().equalsIgnoreCase(node.name()),
                () -> matchSystemUuid(node).instances());
    }

    Candidates<Vm> matchSystemUuid(NodeIdentity node) {
        return new Candidates<>(
                uuidsOf(node).stream()
                        .flatMap(uuid ->
                                byKey.get(uuid).stream().filter(vm -> vm.uuid().equals(uuid)))
                        .distinct()
                        .toList(),
                Match.SYSTEM_UUID);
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

    private boolean keep(List<Vm> page) {
        for (Vm vm : page) {
            Stream.of(Candidates.labelOf(vm.name()), Candidates.labelOf(vm.computerName()), vm.uuid())
                    .filter(keys::contains)
                    .forEach(key -> byKey.put(key, vm));
        }
        return true;
    }

    private static List<String> uuidsOf(NodeIdentity node) {
        String uuid = Ascii.toLowerCase(node.systemUuid());
        return List.of(uuid, Uuids.swapped(uuid));
    }
}
