package io.nodeaddr.app.doctor;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** What installed a Node, as far as that changes the fix. */
public enum Distribution {
    K3S,
    RKE2,
    K0S,
    MICROK8S,
    TALOS,
    OPENSHIFT,
    /** EKS, GKE or AKS, whose control plane is not the operator's. */
    MANAGED,
    /** Also whatever else starts a plain kubelet. */
    KUBEADM;

    static Distribution of(JsonNode nodeInfo, Map<String, String> labels, String providerId) {
        String version = nodeInfo.path("kubeletVersion").asString("");
        for (Distribution each : List.of(K3S, RKE2, K0S)) {
            if (version.contains("+" + each.id()) || providerId.startsWith(each.id() + "://")) {
                return each;
            }
        }
        if (version.contains("-eks-")
                || version.contains("-gke.")
                || labels.containsKey("kubernetes.azure.com/cluster")) {
            return MANAGED;
        }
        if (labels.containsKey("node.openshift.io/os_id")) {
            return OPENSHIFT;
        }
        if (labels.containsKey("microk8s.io/cluster")) {
            return MICROK8S;
        }
        return nodeInfo.path("osImage").asString("").startsWith("Talos") ? TALOS : KUBEADM;
    }

    /** Whether the API server reaches the kubelet through the agent's own tunnel, which ends on the Node's loopback. */
    boolean tunnels() {
        return this == K3S || this == RKE2;
    }

    String id() {
        return name().toLowerCase(Locale.ROOT);
    }
}
