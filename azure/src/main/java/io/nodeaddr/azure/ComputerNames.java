package io.nodeaddr.azure;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimap;
import com.google.common.collect.Multimaps;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The computer names in each large resource group, as of its last whole list. No call finds a VM by its computer name,
 * so this tells a search for a few Nodes which VMs to get. A small group is quickly listed, and is not kept.
 */
final class ComputerNames {
    static final int LARGEST_SMALL_GROUP = 200;
    static final Duration LIFETIME = Duration.ofMinutes(5);

    private final InstantSource clock;
    private final Map<ListScope, Listed> groups = new ConcurrentHashMap<>();

    ComputerNames(InstantSource clock) {
        this.clock = clock;
    }

    void put(ListScope group, ListMultimap<String, ResourceId> vms) {
        if (vms.size() > LARGEST_SMALL_GROUP) {
            // A get by name finds the others.
            Multimap<String, ResourceId> renamed = Multimaps.filterEntries(
                    vms, vm -> !vm.getKey().equals(vm.getValue().name()));
            groups.put(group, new Listed(ImmutableListMultimap.copyOf(renamed), clock.instant()));
        } else {
            groups.remove(group);
        }
    }

    /** The VMs by computer name, of those whose own name differs. Empty if the group must be listed. */
    Optional<ListMultimap<String, ResourceId>> in(ListScope group) {
        return Optional.ofNullable(groups.get(group))
                .filter(listed -> clock.instant().isBefore(listed.at().plus(LIFETIME)))
                .map(Listed::vms);
    }

    private record Listed(ListMultimap<String, ResourceId> vms, Instant at) {}
}
