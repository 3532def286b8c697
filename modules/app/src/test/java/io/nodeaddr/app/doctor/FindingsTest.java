package io.nodeaddr.app.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.app.Invocation;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FindingsTest {
    @AutoClose
    private final FakeCluster cluster = new FakeCluster();

    @BeforeEach
    void addSoundNodes() {
        IntStream.range(1, 6).forEach(number -> cluster.node("well-" + number, "172.16.0." + number));
    }

    @Test
    void addresses() {
        cluster.node("bare");
        cluster.node("twin-a", "10.0.2.15");
        cluster.node("twin-b", "172.16.0.20", "10.0.2.15");
        cluster.node("half", "172.16.0.21").podRange("10.244.0.0/24").podRange("fd44::/64");
        cluster.node("overruled", "172.16.0.22", "10.1.0.22").nodeIp("10.1.0.22");
        cluster.node("k3s", "172.16.0.23")
                .providerId("k3s://k3s")
                .annotation("k3s.io/internal-ip", "10.1.0.23,fd00::23");
        cluster.pod("kube-proxy", "well-1", "10.1.0.1");

        assertThat(cluster.findings())
                .containsExactly(
                        "no-internal-ip bare",
                        "shared-address twin-a twin-b",
                        "missing-family half",
                        "node-ip-not-published k3s",
                        "node-ip-not-published overruled",
                        "stale-pods well-1");
    }

    @Test
    void virtualIps() {
        cluster.node("control", "172.16.0.200").calico("172.16.0.20/24");
        cluster.configMap(
                "kube-system", "kubeadm-config", "ClusterConfiguration", "controlPlaneEndpoint: 172.16.0.200:6443\n");
        cluster.node("speaker", "172.16.0.201").flannel("172.16.0.21");
        cluster.service("web", "10.96.0.9", "172.16.0.201");

        assertThat(cluster.findings()).containsExactly("virtual-ip control speaker");
    }

    @Test
    void podAndServiceAddresses() {
        cluster.node("bridge", "10.244.4.1").podRange("10.244.4.0/24");
        cluster.node("ipvs", "10.96.0.1");
        cluster.node("in-range", "10.97.0.50");
        cluster.node("tunnel", "192.168.77.0").annotation("projectcalico.org/IPv4IPIPTunnelAddr", "192.168.77.0");
        cluster.service("kubernetes", "10.96.0.1");
        cluster.configMap(
                "kube-system",
                "kubeadm-config",
                "ClusterConfiguration",
                "networking:\n  serviceSubnet: 10.96.0.0/12,fd96::/108\n");

        assertThat(cluster.findings()).containsExactly("pod-or-service-address bridge in-range ipvs tunnel");
    }

    @Test
    void cnis() {
        cluster.node("nat-a", "172.16.0.20").flannel("10.0.2.15");
        cluster.node("nat-b", "172.16.0.21").flannel("10.0.2.15");
        cluster.node("right", "172.16.0.22").calico("172.16.0.22/24");
        cluster.node("storage", "172.16.0.23").calico("10.9.0.23/24");
        cluster.ciliumNode("well-1", "10.1.0.1");

        assertThat(cluster.findings())
                .containsExactly("cni-disagrees nat-a nat-b", "cni-disagrees storage", "cni-disagrees well-1");
    }

    @Test
    void aRequestThatWaits() {
        cluster.request("approved", "well-1", 30, "Approved");
        cluster.request("waits", "well-1", 6);
        cluster.request("fresh", "well-2", 4);

        assertThat(cluster.findings()).containsExactly("kubelet-certificate well-1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            dial tcp 172.16.0.1:10250: i/o timeout                        | kubelet-unreachable | times out
            dial tcp 172.16.0.1:10250: connect: connection refused        | kubelet-unreachable | does not listen
            dial tcp 172.16.0.1:10250: connect: no route to host          | kubelet-unreachable | has no route
            dial tcp: lookup well-1 on 10.0.0.2:53: no such host          | kubelet-unreachable | --kubelet-preferred-address-types
            No agent available                                            | kubelet-unreachable | konnectivity
            EOF                                                           | kubelet-unreachable | fails
            remote error: tls: internal error                             | kubelet-certificate | has no serving certificate
            tls: failed to verify certificate: x509: valid for 10.1.0.1   | kubelet-certificate | does not accept
            """)
    void aCallThatFails(String error, String code, String words) {
        cluster.refuse("/well-1/proxy", 503, "error trying to reach service: " + error);

        assertThat(cluster.findings()).containsExactly(code + " well-1");
        assertThat(cluster.diagnosis().toString()).contains(words).doesNotContain("fails alike");
    }

    @Test
    void ifAllFailAlikeAFirewallIsAsLikely() {
        cluster.refuse("/proxy", 503, "error trying to reach service: i/o timeout");

        Invocation result = cluster.doctor();

        assertThat(result.exit()).isEqualTo(2);
        assertThat(result.out().replaceAll("\\s+", " "))
                .contains("kubelet-unreachable (5 Nodes)", "a firewall is as likely", "lists 2 more");
    }

    @Test
    void aKubeletThatRefusesTheApiServerIsReachableAndIsAskedOnce() {
        cluster.answer("/well-1/proxy", 401, "Unauthorized");
        cluster.answer("/well-2/proxy", 403, "Forbidden (user=apiserver, verb=get, resource=nodes, subresource=proxy)");

        assertThat(cluster.doctor().out()).contains("10 of 10 checks");
        assertThat(cluster.requests).containsOnlyOnce("GET /api/v1/nodes/well-1/proxy/healthz");
    }

    @Test
    void whatMayNotBeReadIsSkippedAndWithoutNodesThereIsNoDiagnosis() {
        cluster.refuse("/proxy", 403, "nodes \"well-1\" is forbidden");
        cluster.refuse("/pods", 403, "");

        assertThat(cluster.diagnosis().path("skipped").toString())
                .isEqualTo("[\"stale-pods\",\"kubelet-unreachable\",\"kubelet-certificate\"]");
        assertThat(cluster.doctor().out()).contains("7 of 10 checks", "nodes/proxy");

        cluster.refuse("/nodes", 403, "");
        assertThat(cluster.doctor().exit()).isEqualTo(1);
    }

    @Test
    void aNamedNodeIsComparedWithAllAndAloneIsCalled() {
        cluster.node("twin", "172.16.0.1");

        assertThat(cluster.doctor("node/twin").out()).contains("shared-address  (1 Node)", "1 of 1 Node");
        assertThat(cluster.requests)
                .filteredOn(request -> request.contains("proxy"))
                .hasSize(1);
        assertThat(cluster.doctor("twim").err()).contains("Did you mean \"twin\"?");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            openstack:///1 | v1.34.1        | nodeaddr plan --probe --addresses-only --cloud-provider=openstack --cloud-config-secret
            aws:///a/i-1   | v1.34.1-eks-1  | nodeaddr plan --probe --addresses-only --cloud-provider=aws
            hcloud://1     | v1.34.1        | deploy/systemd/20-nodeaddr-node-ip.conf
            k3s://a        | v1.34.1+k3s1   | systemctl restart k3s-agent
            ''             | v1.34.1+rke2r1 | --write=/etc/rancher/rke2/config.yaml.d/20-nodeaddr.yaml
            ''             | v1.34.1+k0s    | --kubelet-extra-args
            """)
    void theFixIsForThisCluster(String providerId, String version, String fix) {
        cluster.node("a", "10.244.4.1")
                .podRange("10.244.4.0/24")
                .providerId(providerId)
                .kubelet(version);

        assertThat(cluster.diagnosis().at("/findings/0/fix").asString()).contains(fix);
    }

    @Test
    void textFromTheClusterStaysText() {
        cluster.node("a'; reboot \u001b[2J", "172.16.0.20");
        cluster.pod("agent", "a'; reboot \u001b[2J", "10.1.0.20");

        assertThat(cluster.doctor().out())
                .contains("spec.nodeName='a'\\''; reboot \\u001b[2J'")
                .doesNotContain("\u001b");
    }
}
