package io.nodeaddr.app.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.app.Invocation;
import io.nodeaddr.app.doctor.FakeCluster.TestNode;
import io.nodeaddr.core.model.NodeState;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** No false alarm: clusters as their installers leave them, and the odd ones that work all the same. */
class SoundClustersTest {
    private static final List<String> DISTRIBUTIONS =
            List.of("kubeadm", "k3s", "rke2", "eks", "gke", "aks", "openshift");
    private static final List<String> CNIS = List.of(
            "its own",
            "flannel",
            "flannel on a second NIC",
            "calico",
            "calico on a second NIC",
            "canal",
            "cilium",
            "ovn");

    @AutoClose
    private final FakeCluster cluster = new FakeCluster();

    static Stream<Arguments> installations() {
        return DISTRIBUTIONS.stream()
                .flatMap(distribution -> CNIS.stream().map(cni -> Arguments.of(distribution, cni)));
    }

    @ParameterizedTest(name = "{0} with {1}")
    @MethodSource("installations")
    void anInstallation(String distribution, String cni) {
        List<String> ips = List.of("192.168.1.11", "192.168.1.12", "192.168.2.13");
        for (int number = 0; number < ips.size(); number++) {
            String name = "node-" + number;
            TestNode node = cluster.node(name, ips.get(number));
            install(distribution, node, number, ips.get(number));
            addCni(cni, node, name, number, ips.get(number));
            cluster.pod("kube-proxy-" + number, name, ips.get(number));
            cluster.request("csr-" + number, name, 30, "Approved");
        }
        cluster.serviceRange("10.96.0.0/12");
        cluster.service("kubernetes", "10.96.0.1");
        cluster.service(
                "ingress",
                "10.96.0.9",
                distribution.equals("k3s") ? ips.toArray(String[]::new) : new String[] {"192.168.1.200"});
        cluster.configMap(
                "kube-public",
                "cluster-info",
                "kubeconfig",
                "clusters:\n- cluster:\n    server: https://192.168.1.11:6443\n");

        assertSound();
    }

    private static void install(String distribution, TestNode node, int number, String ip) {
        switch (distribution) {
            // Calico's quick start puts the pod range around most home networks.
            case "kubeadm" -> node.kubelet("v1.34.1").podRange("192.168." + number + ".0/24");
            case "k3s", "rke2" ->
                node.kubelet("v1.34.1+" + distribution + "1")
                        .providerId(distribution + "://node-" + number)
                        .annotation(distribution + ".io/internal-ip", ip)
                        .nodeIp(ip)
                        .podRange("10.42." + number + ".0/24");
            case "eks" ->
                node.kubelet("v1.34.1-eks-113cf36")
                        .providerId("aws:///eu-west-1a/i-0" + number)
                        .nodeIp(ip)
                        .address("InternalIP", "100.64.0.1" + number)
                        .address("ExternalIP", "203.0.113." + number);
            case "gke" ->
                node.kubelet("v1.34.1-gke.1")
                        .providerId("gce://project/zone/node-" + number)
                        .address("ExternalIP", "203.0.113." + number)
                        .podRange("10.8." + number + ".0/24");
            case "aks" ->
                node.label("kubernetes.azure.com/cluster", "group")
                        .nodeIp(ip)
                        .providerId("azure:///subscriptions/s/" + number)
                        .address("InternalIP", "192.168.1.10" + number);
            default -> node.label("node.openshift.io/os_id", "rhcos").nodeIp(ip).address("ExternalIP", ip);
        }
    }

    private void addCni(String cni, TestNode node, String name, int number, String ip) {
        switch (cni) {
            case "flannel" -> node.flannel(ip);
            case "flannel on a second NIC" -> node.flannel("10.20." + number + ".5");
            case "calico" ->
                node.calico(ip + "/24").annotation("projectcalico.org/IPv4IPIPTunnelAddr", "192.168.7" + number + ".0");
            case "calico on a second NIC" -> node.calico("10.20.0.1" + number + "/24");
            case "canal" -> node.flannel(ip).calico(ip + "/24");
            case "cilium" -> cluster.ciliumNode(name, ip);
            case "ovn" ->
                node.annotation("k8s.ovn.org/node-encap-ips", "[\"" + ip + "\"]")
                        .annotation("k8s.ovn.org/host-cidrs", "[\"192.168.1.200/32\"]");
            default -> {}
        }
    }

    @Test
    void aSingleNodeInsideItsOwnPodAndServiceRanges() {
        cluster.node("only", "192.168.0.10").podRange("192.168.0.0/24").flannel("10.20.0.5");
        cluster.serviceRange("192.168.0.0/16");
        cluster.service("ingress", "192.168.9.9", "192.168.0.10");

        assertSound();
    }

    @Test
    void nodesOnTheInternetOrBehindOneNat() {
        cluster.node("a", "10.0.0.2")
                .flannel("203.0.113.5")
                .podRange("fd44::/64")
                .address("ExternalIP", "2001:db8::1");
        cluster.node("b", "10.0.0.3").flannel("198.51.100.7");
        cluster.node("public").address("ExternalIP", "203.0.113.9").nodeIp("203.0.113.9");
        for (String name : List.of("1", "2")) {
            cluster.node("nat-" + name, "10.1.0." + name)
                    .flannel("192.0.2.1")
                    .annotation("flannel.alpha.coreos.com/public-ip-overwrite", "192.0.2.1");
        }
        cluster.pod("proxy", "public", "203.0.113.9");

        assertSound();
    }

    @Test
    void declarationsThatAreMeantToDiffer() {
        cluster.node("family", "10.0.0.1").nodeIp("0.0.0.0");
        cluster.node("annotated", "10.0.0.2").nodeIp("10.1.0.2").annotation(NodeState.INTERNAL_IP, "10.0.0.2");
        cluster.node("external-ccm", "10.0.0.3").providerId("hcloud://3").annotation("k3s.io/internal-ip", "10.1.0.3");
        cluster.ciliumNode("family", "10.1.0.1");
        cluster.configMap("kube-system", "cilium-config", "ipv4-node", "10.1.0.1");

        assertSound();
    }

    @Test
    void whatIsLeftOverOrNoHost() {
        cluster.node("node", "10.0.0.1");
        cluster.node("virtual", "10.0.0.1").label("type", "virtual-kubelet");
        cluster.node("down", "10.0.0.2").notReady();
        cluster.refuse("/down/proxy", 503, "error trying to reach service: no route to host");
        cluster.pod("etcd", "node", "10.9.0.1")
                .withObject("/metadata/annotations")
                .put("kubernetes.io/config.mirror", "1");
        cluster.request("superseded", "node", 20);
        cluster.request("newest", "node", 10, "Approved");
        cluster.request("given-up", "down", 600);
        cluster.request("of-no-node", "gone", 10);

        assertSound();
    }

    private void assertSound() {
        Invocation result = cluster.doctor();
        assertThat(result.out()).contains("No finding", "10 of 10 checks");
        assertThat(result.exit()).isZero();
        assertThat(cluster.requests).allMatch(request -> request.startsWith("GET "));
    }
}
