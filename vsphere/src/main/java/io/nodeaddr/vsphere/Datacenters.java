package io.nodeaddr.vsphere;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.core.Text;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * What the configured names stand for in one vCenter. As in the CCM, a name that does not resolve stops no other.
 *
 * @param containers where to look for VMs
 * @param problem which names do not resolve, and the fix. A VM that is not found may then be in one of those
 */
record Datacenters(List<MoRef> containers, Optional<String> problem) {
    /** Takes the name of every datacenter that the user may see. Throws if no configured name resolves. */
    static Datacenters resolve(
            Connection connection, Map<MoRef, String> all, Function<MoRef, List<ManagedEntity>> ancestors) {
        Set<MoRef> found = new LinkedHashSet<>();
        List<String> misses = new ArrayList<>();
        for (String name : connection.datacenters()) {
            List<MoRef> fitting = all.keySet().stream()
                    .filter(ref -> name.equals(all.get(ref))
                            || name.equals(ref.type() + ":" + ref.id())
                            || (name.contains("/")
                                    && name.replaceFirst("^\\.?/", "").equals(pathOf(ancestors.apply(ref)))))
                    .toList();
            if (fitting.size() == 1) {
                found.add(fitting.get(0));
            } else {
                misses.add(Text.quote(name) + " fits " + Text.count(fitting.size(), "datacenter"));
            }
        }
        Optional<String> problem = misses.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "%s of vCenter %s, which shows this user: %s. Correct datacenters, giving the path where a name repeats, or give the user the Read-only role there."
                                .formatted(
                                        String.join(" and ", misses),
                                        connection.server(),
                                        Text.printable(Text.list(
                                                all.values().stream().sorted().toList()))));
        Datacenters resolved = new Datacenters(List.copyOf(found), problem);
        if (found.isEmpty()) {
            resolved.requireAll();
        }
        return resolved;
    }

    void requireAll() {
        if (problem.isPresent()) {
            throw new CloudException(Kind.NOT_FOUND, problem.get());
        }
    }

    /** An inventory path does not name the root folder. */
    private static String pathOf(List<ManagedEntity> ancestors) {
        return Lists.reverse(ancestors).stream()
                .skip(1)
                .map(ManagedEntity::name)
                .collect(joining("/"));
    }
}
