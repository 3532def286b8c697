package io.nodeaddr.core.model;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a Node has and declares. A kubelet's heartbeat changes none of it.
 *
 * @param identity is given the Node's labels
 * @param annotations at least those that {@link #isRead}
 * @param uninitialized whether it has the {@link #UNINITIALIZED_TAINT}
 * @param hasStartupTaint whether it has the {@link #STARTUP_TAINT}
 */
public record NodeState(
        NodeIdentity identity,
        List<NodeAddress> addresses,
        Map<String, String> labels,
        Map<String, String> annotations,
        boolean uninitialized,
        boolean hasStartupTaint) {
    public static final String UNINITIALIZED_TAINT = "node.cloudprovider.kubernetes.io/uninitialized";

    /** Keeps pods away until the addresses are right, even if a CCM removes its own taint sooner. */
    public static final String STARTUP_TAINT = "nodeaddr.io/uninitialized";

    /** Tells the fence to keep other controllers from the Node's addresses. Without the fence it has no effect. */
    public static final String MANAGED_LABEL = "nodeaddr.io/managed";

    public static final String IGNORE_LABEL = "nodeaddr.io/ignore";
    public static final String INTERNAL_NETWORK = "nodeaddr.io/internal-network";
    public static final String INTERNAL_IP = "nodeaddr.io/internal-ip";
    public static final String EXTERNAL_IP = "nodeaddr.io/external-ip";
    public static final String PROVIDED_NODE_IP = "alpha.kubernetes.io/provided-node-ip";

    /** nodeaddr's own record on a Node, which lets the pacing of moves outlive a restart. */
    public static final String LAST_MOVE = "nodeaddr.io/last-move";

    public static final int MOST_DECLARED_IPS = 16;

    static final String PREFIX = "nodeaddr.io/";

    /** The labels that leave a Node alone on every cloud: nodeaddr's own, and those of Nodes that are no VMs. */
    private static final List<Map.Entry<String, String>> IGNORE_LABELS = List.of(
            Map.entry(IGNORE_LABEL, "true"),
            Map.entry("eks.amazonaws.com/compute-type", "fargate"),
            Map.entry("type", "virtual-kubelet"));

    public NodeState {
        addresses = List.copyOf(addresses);
        labels = Map.copyOf(labels);
        identity = new NodeIdentity(identity.name(), identity.providerId(), identity.systemUuid(), labels);
        annotations = Map.copyOf(annotations);
    }

    public static boolean isRead(String annotation) {
        return annotation.startsWith(PREFIX) || annotation.equals(PROVIDED_NODE_IP);
    }

    public String name() {
        return identity.name();
    }

    public boolean isIgnored() {
        return "true".equalsIgnoreCase(labels.get(IGNORE_LABEL));
    }

    /** As {@code key=value}: the label that leaves the Node alone, on every cloud or on its own. */
    public Optional<String> ignoredBy(Map<String, String> cloudsLabels) {
        return Stream.concat(IGNORE_LABELS.stream(), cloudsLabels.entrySet().stream())
                .filter(label -> label.getValue().equalsIgnoreCase(labels.get(label.getKey())))
                .map(label -> label.getKey() + "=" + label.getValue())
                .findFirst();
    }

    /** By kubeadm's label, or by the older one that some installers still set. */
    public boolean isControlPlane() {
        return labels.containsKey("node-role.kubernetes.io/control-plane")
                || labels.containsKey("node-role.kubernetes.io/master");
    }

    public boolean hasManagedLabel() {
        return "true".equals(labels.get(MANAGED_LABEL));
    }

    /** Whether either taint keeps pods away. */
    public boolean isTainted() {
        return uninitialized || hasStartupTaint;
    }

    /** False for a Node that is to be left wholly alone: by its label, or as another provider's. */
    public boolean isInScope(Predicate<String> ownsProviderId, Map<String, String> cloudsLabels) {
        return ignoredBy(cloudsLabels).isEmpty()
                && (!identity.hasProviderId() || ownsProviderId.test(identity.providerId()));
    }

    /** A blank annotation counts as unset. */
    public Optional<String> annotation(String key) {
        return Optional.ofNullable(annotations.get(key)).map(String::strip).filter(value -> !value.isEmpty());
    }

    /** The addresses in an annotation that is a comma list. It leaves out what is no address. */
    public List<IpAddress> ipsIn(String annotation) {
        return itemsOf(annotation).stream()
                .flatMap(item -> IpAddress.parse(item).stream())
                .toList();
    }

    /** The item after {@link #MOST_DECLARED_IPS} holds all of the rest, so that a long annotation costs nothing. */
    public List<String> itemsOf(String annotation) {
        return annotation(annotation)
                .map(Splitter.on(',').trimResults().limit(MOST_DECLARED_IPS + 1)::splitToList)
                .orElse(List.of());
    }

    /** The annotation that declares the InternalIP: nodeaddr's own if it is set, or else the kubelet's. */
    public String internalIpAnnotation() {
        return annotation(INTERNAL_IP).isPresent() ? INTERNAL_IP : PROVIDED_NODE_IP;
    }

    /** Confirmed or not. */
    public List<IpAddress> declaredIps() {
        return Stream.concat(ipsIn(internalIpAnnotation()).stream(), ipsIn(EXTERNAL_IP).stream())
                .toList();
    }

    /** The entries of one type that are IP addresses, in order. */
    public List<IpAddress> ips(AddressType type) {
        List<IpAddress> ips = new ArrayList<>();
        for (NodeAddress address : addresses) {
            if (address.is(type)) {
                IpAddress.parse(address.address()).ifPresent(ips::add);
            }
        }
        return ips;
    }

    /** The first InternalIP of each family, in the Node's order. Kubernetes reads no others. */
    public List<IpAddress> firstInternalIps() {
        return IpAddress.firstOfEachFamily(ips(AddressType.INTERNAL_IP));
    }

    /** Its InternalIPs, and then its ExternalIPs. */
    public List<IpAddress> ips() {
        return Stream.concat(ips(AddressType.INTERNAL_IP).stream(), ips(AddressType.EXTERNAL_IP).stream())
                .toList();
    }

    /** An empty value removes the label. */
    public NodeState withLabel(String key, Optional<String> value) {
        Map<String, String> changed = new HashMap<>(labels);
        changed.compute(key, (unused, old) -> value.orElse(null));
        return new NodeState(identity, addresses, changed, annotations, uninitialized, hasStartupTaint);
    }

    public NodeState withAnnotation(String key, String value) {
        Map<String, String> changed = new HashMap<>(annotations);
        changed.put(key, value);
        return new NodeState(identity, addresses, labels, changed, uninitialized, hasStartupTaint);
    }

    public NodeState withAddresses(List<NodeAddress> others) {
        return new NodeState(identity, others, labels, annotations, uninitialized, hasStartupTaint);
    }

    /**
     * The Node to give the address policy. One with the {@link #STARTUP_TAINT} is new even after a CCM has initialised
     * it, and the IP addresses that the CCM wrote are none to preserve. Any other Node is given as it is.
     */
    public NodeState forPolicy() {
        return hasStartupTaint && !uninitialized ? asNew(hasManagedLabel() ? addresses : List.of()) : this;
    }

    /** The Node as it was before a CCM initialised it, when it had the IP addresses in this list. */
    public NodeState asNew(List<NodeAddress> earlier) {
        Predicate<NodeAddress> isIp = each -> each.is(AddressType.INTERNAL_IP) || each.is(AddressType.EXTERNAL_IP);
        List<NodeAddress> all = Stream.concat(
                        earlier.stream().filter(isIp), addresses.stream().filter(isIp.negate()))
                .toList();
        return new NodeState(identity, all, labels, annotations, true, hasStartupTaint);
    }
}
