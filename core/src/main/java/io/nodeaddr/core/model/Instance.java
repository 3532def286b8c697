package io.nodeaddr.core.model;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * All that a cloud knows about one VM's addresses. No list's order has a meaning, but that of the access addresses.
 *
 * @param id unique in the cloud, however the instance was found
 * @param providerId what a Node that has none is given. Empty if there is no cloud
 * @param nicsAreIndexed whether {@link Nic#position} is an index that the cloud assigns (AWS, GCE), and not merely the
 *     observed order of attachment
 * @param accessAddresses public addresses that the owner typed in and the cloud does not check (OpenStack's accessIPv4)
 * @param report present if no cloud assigns the addresses
 */
public record Instance(
        String id,
        String providerId,
        List<Nic> nics,
        boolean nicsAreIndexed,
        List<IpAddress> accessAddresses,
        Names names,
        Placement placement,
        Membership membership,
        Optional<? extends Report> report) {
    public Instance {
        nics = List.copyOf(nics);
        accessAddresses = List.copyOf(accessAddresses);
    }

    public Instance(
            String id,
            String providerId,
            List<Nic> nics,
            boolean nicsAreIndexed,
            List<IpAddress> accessAddresses,
            Names names,
            Placement placement,
            Membership membership) {
        this(id, providerId, nics, nicsAreIndexed, accessAddresses, names, placement, membership, Optional.empty());
    }

    public Optional<GuestReport> guestReport() {
        return report.filter(GuestReport.class::isInstance).map(GuestReport.class::cast);
    }

    public Optional<HostReport> hostReport() {
        return report.filter(HostReport.class::isInstance).map(HostReport.class::cast);
    }

    public boolean isFromHostsFile() {
        return report.filter(HostsFileReport.class::isInstance).isPresent();
    }

    /** Why the source says that the address cannot be the Node's, if it does. */
    public Optional<String> whyUnusable(IpAddress ip) {
        return report.map(it -> it.unusable().get(ip));
    }

    /** The NIC to which the cloud assigns this address. */
    public Optional<Nic> nicWith(IpAddress ip) {
        return nics.stream().filter(nic -> nic.address(ip).isPresent()).findFirst();
    }

    /** With more labels for a new Node. The cloud's own win. */
    public Instance withLabels(Map<String, String> labels) {
        if (labels.isEmpty()) {
            return this;
        }
        Map<String, String> all = new HashMap<>(labels);
        all.putAll(placement.extraLabels());
        Placement labelled =
                new Placement(placement.instanceType(), placement.zone(), placement.region(), all, placement.problem());
        return new Instance(id, providerId, nics, nicsAreIndexed, accessAddresses, names, labelled, membership, report);
    }

    /**
     * What the instance is called.
     *
     * @param published the Hostname, InternalDNS and ExternalDNS entries for the Node
     * @param proven what the cloud calls the instance or defines in DNS for it. Certificates may carry these, so free
     *     text that the guest could set has no place here
     * @param tagged the value of the tag that the operator trusts to hold a name, or empty
     */
    public record Names(List<NodeAddress> published, List<String> proven, String tagged) {
        public Names(List<NodeAddress> published, List<String> proven) {
            this(published, proven, "");
        }

        public Names {
            published = List.copyOf(published);
            proven = List.copyOf(proven);
        }
    }

    /**
     * The source of a new Node's labels. A value is empty if unknown, and need not be a valid label value.
     *
     * @param extraLabels the cloud's own labels, such as {@code topology.k8s.aws/zone-id}
     * @param problem why a label that a new Node needs is unknown, and the fix. It holds a new Node alone
     */
    public record Placement(
            String instanceType,
            String zone,
            String region,
            Map<String, String> extraLabels,
            Optional<String> problem) {
        public static final Placement NONE = new Placement("", "", "", Map.of());

        public Placement {
            extraLabels = Map.copyOf(extraLabels);
        }

        public Placement(String instanceType, String zone, String region, Map<String, String> extraLabels) {
            this(instanceType, zone, region, extraLabels, Optional.empty());
        }
    }

    /** Whether the instance carries the cluster's tag. */
    public enum Membership {
        /** It does, or the cloud has no such tag, or no cluster ID is configured. */
        ACCEPTED,
        UNTAGGED
    }
}
