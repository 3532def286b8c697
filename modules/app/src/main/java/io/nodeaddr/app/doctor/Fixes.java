package io.nodeaddr.app.doctor;

import io.nodeaddr.app.config.Configuration;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The next step for a Node, by its cloud and its distribution. */
final class Fixes {
    private static final String DRAIN = "Drain each of these Nodes in turn, and run this on it";

    /** Where each cloud's own CCM usually keeps its settings. */
    private static final Map<String, String> SETTINGS = Map.of(
            "openstack", " --cloud-config-secret=kube-system/cloud-config",
            "cloudstack", " --cloud-config-secret=kube-system/cloudstack-secret",
            "azure", " --cloud-config=/etc/kubernetes/azure.json",
            "vsphere", " --cloud-config=vsphere.conf");

    private final Optional<String> clustersCloud;

    Fixes(List<ClusterNode> nodes) {
        clustersCloud = nodes.stream()
                .flatMap(node -> Configuration.cloudOf(node.state().identity().providerId()).stream())
                .findFirst();
    }

    Fix forAddress(ClusterNode node) {
        return cloudOf(node).map(cloud -> onCloud(cloud, node)).orElseGet(() -> onHost(node));
    }

    Fix forCertificate(ClusterNode node) {
        String list = "kubectl get csr --field-selector spec.signerName=kubernetes.io/kubelet-serving";
        if (node.distribution().tunnels()) {
            return Fix.of(
                    "The agent gets its certificate when it starts, so restart it on each of these Nodes.",
                    restart(node));
        }
        if (node.distribution() == Distribution.MANAGED || node.distribution() == Distribution.OPENSHIFT) {
            return Fix.of(
                    "The platform approves only the addresses that it knows of a Node. Compare those with the newest request's.",
                    list);
        }
        String values = cloudOf(node)
                .map(cloud -> "--set cloudProvider=" + cloud + ",addressesOnly=true,servingCerts.approve=true")
                .orElse("-f deploy/examples/hosts.yaml");
        return Fix.of(
                "Set serverTLSBootstrap: true for the kubelets, and let nodeaddr approve their requests against "
                        + (cloudOf(node).isPresent() ? "the cloud." : "a hosts file, in the ConfigMap nodeaddr-hosts.")
                        + " If it runs already, each request's Event says why it waits.",
                list,
                "helm install nodeaddr deploy/helm/nodeaddr -n kube-system --set image.repository=\"$IMAGE\" "
                        + values);
    }

    /** A Node that waits for its CCM has no providerID yet. */
    private Optional<String> cloudOf(ClusterNode node) {
        NodeIdentity identity = node.state().identity();
        return identity.hasProviderId()
                ? Configuration.cloudOf(identity.providerId())
                : clustersCloud.filter(cloud -> node.state().uninitialized());
    }

    private static Fix onCloud(String cloud, ClusterNode node) {
        return Fix.of(
                "See which network is the right one, and what nodeaddr would change."
                        + (node.declared().isEmpty()
                                ? ""
                                : " The kubelet's --node-ip wins over any setting, so correct that first."),
                "nodeaddr plan --probe --addresses-only --cloud-provider=" + cloud + SETTINGS.getOrDefault(cloud, ""));
    }

    private static Fix onHost(ClusterNode node) {
        String explain = "sudo nodeaddr host explain";
        String id = node.distribution().id();
        return switch (node.distribution()) {
            case K3S, RKE2 ->
                node.state().isControlPlane()
                        ? Fix.of(
                                "A server with etcd cannot change its address in place. See which one it should have, and join it again with that in the node-ip: line of /etc/rancher/%s/config.yaml."
                                        .formatted(id),
                                explain)
                        : Fix.of(
                                DRAIN
                                        + ". It writes the node-ip: line, so check the address that it shows before the restart.",
                                "sudo nodeaddr host node-ip --write=/etc/rancher/%s/config.yaml.d/20-nodeaddr.yaml"
                                        .formatted(id),
                                restart(node));
            case K0S ->
                Fix.of(
                        "On each of these Nodes, find the right address, and add --node-ip with it to k0s's --kubelet-extra-args.",
                        explain);
            case MICROK8S ->
                Fix.of(
                        "On each of these Nodes, find the right address, and add --node-ip with it to /var/snap/microk8s/current/args/kubelet.",
                        explain);
            case TALOS -> Fix.of("Name the Nodes' own network in machine.kubelet.nodeIP.validSubnets.");
            case OPENSHIFT ->
                Fix.of(
                        "Give an address of the Nodes' own network as NODEIP_HINT in /etc/default/nodeip-configuration.");
            case KUBEADM, MANAGED ->
                Fix.of(
                        DRAIN + ". The drop-in gives the kubelet the --node-ip that the first command shows.",
                        explain,
                        "sudo install -D -m 644 -t /etc/systemd/system/kubelet.service.d deploy/systemd/20-nodeaddr-node-ip.conf",
                        "sudo systemctl daemon-reload && sudo systemctl restart kubelet");
        };
    }

    private static String restart(ClusterNode node) {
        String server = node.distribution() == Distribution.K3S ? "" : "-server";
        return "sudo systemctl restart " + node.distribution().id()
                + (node.state().isControlPlane() ? server : "-agent");
    }
}
