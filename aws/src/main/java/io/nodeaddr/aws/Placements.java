package io.nodeaddr.aws;

import com.google.common.base.Strings;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.cloud.lookup.BatchCache;
import io.nodeaddr.cloud.lookup.Matched;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Instance.Placement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.regex.Pattern;
import software.amazon.awssdk.services.ec2.model.Instance;

/** Gives the zone, instance type and topology labels that upstream sets. */
final class Placements {
    private static final String ZONE_ID = "topology.k8s.aws/zone-id";
    private static final String LAYER = "topology.k8s.aws/network-node-layer-";

    /** A zone's ID never changes, so a sweep does not clear it. */
    private static final Duration LIFETIME = Duration.ofHours(24);

    private final Ec2Api api;
    private final Topology topology;
    private final BatchCache<String, Map<String, String>> zoneIdsByRegion;
    private final Interner<Placement> shared = Interners.newWeakInterner();

    Placements(Ec2Api api, Optional<Pattern> topologyRequired, Executor executor) {
        this.api = api;
        this.topology = new Topology(api, topologyRequired, executor);
        this.zoneIdsByRegion = new BatchCache<>(LIFETIME, 1, executor, regions -> {
            Map<String, String> ids = new HashMap<>();
            api.zones().forEach(zone -> ids.put(zone.zoneName(), zone.zoneId()));
            return region -> ids;
        });
    }

    /** Starts the calls. The returned function waits for the placement of one of these instances. */
    Function<Matched<Instance>, Placement> request(List<Matched<Instance>> matches) {
        Function<String, Map<String, String>> zoneIds = zoneIdsByRegion.request(
                matches.stream().filter(Placements::needsZoneList).map(matched -> api.region()));
        Function<Instance, List<String>> topologies = topology.request(matches.stream()
                .filter(Placements::needsTopology)
                .map(Matched::instance)
                .toList());
        return matched -> {
            Instance instance = matched.instance();
            String zone = instance.placement().availabilityZone();
            Map<String, String> labels = new HashMap<>();
            Optional<String> problem = Optional.empty();
            ownZoneId(instance).ifPresent(id -> labels.put(ZONE_ID, id));
            try {
                if (needsZoneList(matched)) {
                    labels.put(
                            ZONE_ID,
                            Optional.ofNullable(zoneIds.apply(api.region()).get(zone))
                                    .orElseThrow(() -> unlisted(zone)));
                }
                List<String> layers = needsTopology(matched) ? topologies.apply(instance) : List.of();
                for (int index = 0; index < layers.size(); index++) {
                    labels.put(LAYER + (index + 1), layers.get(index));
                }
            } catch (CloudException e) {
                problem = Optional.of(e.getMessage()); // only a new Node is labelled, so only that waits
            }
            return shared.intern(new Placement(instance.instanceTypeAsString(), zone, api.region(), labels, problem));
        };
    }

    /** As upstream, a label that the Node has costs no call. */
    private static boolean needsZoneList(Matched<Instance> matched) {
        return ownZoneId(matched.instance()).isEmpty()
                && !matched.node().labels().containsKey(ZONE_ID);
    }

    private static boolean needsTopology(Matched<Instance> matched) {
        return !matched.node().labels().containsKey(LAYER + 1);
    }

    private static Optional<String> ownZoneId(Instance instance) {
        return Optional.ofNullable(Strings.emptyToNull(instance.placement().availabilityZoneId()));
    }

    private CloudException unlisted(String zone) {
        zoneIdsByRegion.clear(); // the zone may be newer than the list
        return new CloudException(
                Kind.NOT_FOUND,
                "EC2 in %s gives no ID for the instance's zone %s.".formatted(api.region(), Text.quote(zone)));
    }
}
