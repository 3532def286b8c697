package io.nodeaddr.openstack;

import static java.util.stream.Collectors.toSet;

import io.nodeaddr.cloud.lookup.ReplacedInstances;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.NodeIdentity;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Saves listing every server in every sweep. A Node gets its last answer again if Nova reports no change
 * to its server, and Neutron gives the same ports as before. Every time here is on Nova's clock.
 */
final class KnownServers {
    /** A change's timestamp can precede its visibility, and comes from another host than Nova's {@code Date} header. */
    private static final Duration OVERLAP = Duration.ofMinutes(2);

    /** Nova's report can miss a change: it leaves out a cell that is down, the order of NICs, and a deleted key. */
    private static final Duration MAX_AGE = Duration.ofHours(1);

    private final Nova nova;
    private final ProviderIds providerIds;
    private final Map<String, Known> byId = new ConcurrentHashMap<>();

    KnownServers(Nova nova, ProviderIds providerIds) {
        this.nova = nova;
        this.providerIds = providerIds;
    }

    /** Skips a Node without a providerID, since a new server of the same name would change its answer. */
    void repeatUnchanged(Set<NodeIdentity> nodes, PortFetcher ports) {
        Map<NodeIdentity, Known> candidates = new HashMap<>();
        nodes.forEach(node -> serverIdOf(node)
                .map(byId::get)
                .filter(known -> ReplacedInstances.possibleReplacement(node, known.id(), !known.isActive())
                        .isEmpty())
                .ifPresent(known -> candidates.put(node, known)));
        byId.keySet().retainAll(candidates.values().stream().map(Known::id).collect(toSet()));
        Set<String> unchanged = unchangedInNova(List.copyOf(candidates.values()));
        ports.prefetch(unchanged);
        candidates.forEach((node, known) -> {
            if (unchanged.contains(known.id())) {
                ports.repeatIfSame(node, known.instance(), known.attachments());
            }
        });
    }

    void forget(Set<NodeIdentity> nodes) {
        nodes.forEach(node -> serverIdOf(node).ifPresent(byId::remove));
    }

    void remember(Server server, List<Attachment> attachments, Instance instance) {
        server.readAt()
                .filter(time -> matchesNeutron(server, attachments))
                .ifPresent(time ->
                        byId.put(server.getId(), new Known(instance, server.isActive(), attachments, time, time)));
    }

    /** If one entry has expired, all are read again, since one list is cheaper than many gets. */
    private Set<String> unchangedInNova(List<Known> servers) {
        Optional<Set<String>> changed = servers.stream()
                .map(Known::checkedAt)
                .min(Comparator.naturalOrder())
                .flatMap(since -> nova.changedSince(since.minus(OVERLAP)));
        Optional<Instant> now = nova.time().filter(time -> servers.stream().allMatch(known -> known.isValidAt(time)));
        if (changed.isEmpty() || now.isEmpty()) {
            return Set.of();
        }
        List<Known> unchanged = servers.stream()
                .filter(known -> !changed.get().contains(known.id()))
                .toList();
        unchanged.forEach(known -> byId.replace(known.id(), known, known.checkedAgainAt(now.get())));
        return unchanged.stream().map(Known::id).collect(toSet());
    }

    private Optional<String> serverIdOf(NodeIdentity node) {
        return node.hasProviderId() ? providerIds.serverId(node.providerId()) : Optional.empty();
    }

    /**
     * Nova does not report changes to its list of addresses. So a server is not cached while that list supplies
     * something that Neutron hides, or lags behind a port that was added or removed.
     */
    private static boolean matchesNeutron(Server server, List<Attachment> attachments) {
        Set<String> inNova =
                server.cachedAddresses().stream().map(Server.CachedAddress::mac).collect(toSet());
        Set<String> inNeutron = attachments.stream()
                .filter(port -> !port.inTrunk() && !port.nic().addresses().isEmpty())
                .map(Attachment::mac)
                .collect(toSet());
        return !inNeutron.isEmpty()
                && inNeutron.equals(inNova)
                && attachments.stream().noneMatch(port -> port.isNetworkHidden() || port.areFloatingIpsHidden());
    }

    /** @param checkedAt up to this time, Nova has reported no change since the server was read */
    private record Known(
            Instance instance, boolean isActive, List<Attachment> attachments, Instant readAt, Instant checkedAt) {
        String id() {
            return instance.id();
        }

        /** False too if Nova's clock went back, since {@code changes-since} would then miss changes. */
        boolean isValidAt(Instant now) {
            return !now.isBefore(checkedAt) && now.isBefore(readAt.plus(MAX_AGE));
        }

        Known checkedAgainAt(Instant now) {
            return new Known(instance, isActive, attachments, readAt, now);
        }
    }
}
