package io.nodeaddr.app.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.controller.kube.NodeView;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.openstack.FakeNeutron;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a plan says of moves that would wait, and of Nodes whose kubelet has the last word. */
class PlanMovesTest extends PlannerFixture {
    private static final String K8S = "internal-network-name = k8s\n";

    @Test
    void aWorkingNodeWaitsForItsDrain() {
        kubeletPort = 10250;

        assertThat(plan(K8S, node(Machine.worker(0), "192.168.0.2")))
                .contains(
                        "(MOVE from 192.168.0.2 to 172.16.0.2, waits for: in-service)",
                        "--skip-move-checks=in-service",
                        "(1 move, 1 waiting)");
    }

    @Test
    void aLongPlanExplainsEachKindOfWaitOnce() {
        kubeletPort = 10250;
        NodeView[] nodes = IntStream.range(0, 40)
                .mapToObj(number -> node(Machine.worker(number), "192.168.0." + (number + 2)))
                .toArray(NodeView[]::new);

        assertThat(plan(K8S, nodes))
                .contains("40 moves waiting for: in-service. For worker-0:")
                .containsOnlyOnce("Check in-service");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            subnet-id = OLD                                        | true
            subnet-id = NEW & member-subnet-id = OLD               | true
            subnet-id = NEW & [LoadBalancerClass "a"] & subnet-id = OLD | true
            subnet-id = OLD & member-subnet-id = NEW               | false
            subnet-id = OLD & enabled = false                      | false
            subnet-id = another                                    | false
            floating-subnet-id = OLD                               | false
            """)
    void loadBalancerMembersKeepTheirSubnet(String keys, boolean waits) {
        String section = keys.replace("OLD", FakeNeutron.subnetId("deploy", "192.168.0.2"))
                .replace("NEW", FakeNeutron.subnetId("k8s", "172.16.0.2"))
                .replace('&', '\n');

        String plan = plan(K8S + "[LoadBalancer]\n" + section, node(Machine.worker(0), "192.168.0.2"));

        assertThat(plan).contains("to 172.16.0.2" + (waits ? ", waits for: load-balancers)" : ")"));
    }

    @ParameterizedTest
    @CsvSource({"deploy, 192.168.0.1, true", "k8s, 172.16.0.1, false"})
    void podRoutesKeepTheirRouter(String network, String gateway, boolean waits) {
        Map<String, Object> port = Map.of(
                "id",
                "p",
                "network_id",
                network,
                "device_id",
                "r1",
                "device_owner",
                "network:router_interface",
                "status",
                "ACTIVE",
                "fixed_ips",
                List.of(Map.of("ip_address", gateway, "subnet_id", FakeNeutron.subnetId(network, gateway))));
        fake.fault((request, reply) ->
                request.all("device_id").contains("r1") ? Reply.json(200, Map.of("ports", List.of(port))) : reply);

        String plan = plan(K8S + "[Route]\nrouter-id = r1", node(Machine.worker(0), "192.168.0.2"));

        assertThat(plan).contains("to 172.16.0.2" + (waits ? ", waits for: routes)" : ")"));
    }

    @ParameterizedTest
    @ValueSource(ints = {401, 403})
    void aLoginThatMayNotListSubnetsStillServesItsNodes(int status) {
        fake.fault((request, reply) -> request.path().endsWith("/subnets") ? Reply.json(status, Map.of()) : reply);

        assertThat(plan(K8S, node(Machine.worker(0), "192.168.0.2"))).contains("(MOVE from 192.168.0.2 to 172.16.0.2)");
    }

    @Test
    void aNodeThatLosesItsAddressStaysInItsSubnet() {
        assertThat(plan("", node(Machine.worker(0), "172.16.0.99"))).contains("+ InternalIP 172.16.0.2");
    }

    @Test
    void itSaysWhereTheNetworkIsChosenIfKubeletsPassANodeIp() {
        NodeView node = node(Machine.worker(0), "192.168.0.2");

        assertThat(plan("", with(node, node.state().withAnnotation(NodeState.PROVIDED_NODE_IP, "192.168.0.2"))))
                .contains("Kubespray", "k3s");
        assertThat(plan("", with(node, node.state().withAnnotation(NodeState.PROVIDED_NODE_IP, "0.0.0.0"))))
                .doesNotContain("Kubespray");
    }

    @Test
    void aKubeletThatSetsItsOwnAddressesIsToldItsNodeIpAndABareMetalWorkerIsIgnored() {
        NodeView node = node(Machine.worker(0), "192.168.0.2");
        Function<String, NodeView> plain = name -> with(
                node,
                new NodeState(
                        new NodeIdentity(name, "", ""), node.state().addresses(), Map.of(), Map.of(), false, false));

        assertThat(plan(K8S, plain.apply("worker-0"), plain.apply("metal")))
                .contains("--node-ip=172.16.0.2", "0 to change (0 moves), 0 held, 0 unchanged, 2 ignored.")
                .doesNotContain("metal");
    }

    @ParameterizedTest
    @CsvSource({"eks.amazonaws.com/compute-type, fargate", "type, virtual-kubelet"})
    void aNodeThatIsNoVmIsIgnored(String key, String value) {
        NodeView node = node(Machine.worker(0), "192.168.0.2");

        assertThat(plan(K8S, with(node, node.state().withLabel(key, Optional.of(value)))))
                .endsWith("1 ignored.\n");
    }
}
