package io.nodeaddr.app.doctor;

import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.IpAddress;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A cluster at one moment. What the user may not read is empty here, and named in {@code gaps}.
 *
 * @param nodes all of them, in the order of their names
 * @param controlPlaneIps the addresses at which kubelets reach the API server
 * @param waitingRequests by the Node's name, its newest serving certificate request if that has waited too long
 * @param kubelets by the Node's name, for those that were called
 */
public record Snapshot(
        List<ClusterNode> nodes,
        List<Service> services,
        List<Cidr> serviceRanges,
        Set<IpAddress> controlPlaneIps,
        List<Pod> hostNetworkPods,
        Map<String, String> waitingRequests,
        Map<String, KubeletCall> kubelets,
        List<Gap> gaps) {

    public static Snapshot ofNodes(List<ClusterNode> nodes) {
        return new Snapshot(nodes, List.of(), List.of(), Set.of(), List.of(), Map.of(), Map.of(), List.of());
    }

    /** The name includes the namespace. */
    public record Service(String name, List<IpAddress> clusterIps, List<IpAddress> externalIps) {}

    /** The name includes the namespace. */
    public record Pod(String name, String node, IpAddress ip) {}

    /** Something that could not be read, and the checks that need it. */
    public record Gap(List<Code> checks, String reason) {}
}
