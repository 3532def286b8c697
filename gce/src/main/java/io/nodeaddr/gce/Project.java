package io.nodeaddr.gce;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.gce.ComputeApi.Listed;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The project that holds the instances, as {@link ZonalSource} and {@link RegionalSearch} use it. */
record Project(String id, ComputeApi api, InstanceMapper mapper) {
    Optional<Listed> get(InstanceRef ref) {
        return api.instance(id, ref).map(instance -> new Listed(ref, instance));
    }

    UnreachableZones list(List<String> names, Predicate<List<Listed>> wantsMore) {
        return api.instances(id, names, ComputeApi.FULL_PAGE, wantsMore);
    }

    Lookup lookup(NodeIdentity node, Listed listed) {
        return node.hasProviderId()
                ? mapper.lookup(listed.ref(), listed.instance(), Lookup.Match.PROVIDER_ID)
                : new NodeName(node.name())
                        .match(listed, mapper.lookup(listed.ref(), listed.instance(), Lookup.Match.NAME));
    }

    Lookup missing(String place, String name, String hint) {
        return new Lookup.Missing(
                "no instance in %s of project %s is named %s%s".formatted(place, id, Text.quote(name), hint));
    }
}
