package io.nodeaddr.app.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nodeaddr.app.plan.KubeletProbe.Results;
import io.nodeaddr.controller.kube.NodeView;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.HoldReason;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Machine.Port;
import io.nodeaddr.testkit.Reply;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What plan makes of findings. The e2e tests run the command itself. */
class PlanTest extends PlannerFixture {
    @Test
    void aDiffShowsAChangeOfOrder() {
        NodeView node = node(Machine.worker(0), "192.168.0.2", "172.16.0.2");

        assertThat(plan("secondary-addresses = keep\naddress-sort-order = 172.16.0.0/12", List.of(node)))
                .isEqualTo("""
                ~ worker-0  (MOVE from 192.168.0.2 to 172.16.0.2)
                    - InternalIP 192.168.0.2
                      InternalIP 172.16.0.2
                    + InternalIP 192.168.0.2

                NETWORK  NODES  FIRST INTERNALIP NOW  AFTER
                k8s      1      0                     1
                deploy   1      1                     0

                Plan: 1 to change (1 move), 0 held, 0 unchanged, 0 ignored.
                """);
    }

    @Test
    void anExternalIpThatOnlyRepeatsAnInternalIpIsMarked() {
        NodeView node = node(Machine.worker(0));
        node = with(
                node,
                node.state()
                        .withAddresses(List.of(
                                NodeAddress.of(AddressType.INTERNAL_IP, "172.16.0.2"),
                                NodeAddress.of(AddressType.EXTERNAL_IP, "172.16.0.2"),
                                NodeAddress.of(AddressType.EXTERNAL_IP, "192.168.0.2"))));

        assertThat(plan("internal-network-name = k8s", List.of(node)).lines())
                .contains(
                        "    - ExternalIP 172.16.0.2 (it only repeated an InternalIP)", "    - ExternalIP 192.168.0.2");
    }

    @Test
    void aLongPlanHasALineForEachNodeAndTellsOfAnOutageOnce() {
        List<NodeView> nodes = IntStream.range(0, 40)
                .mapToObj(number -> node(Machine.worker(number), "192.168.0." + (number + 2)))
                .toList();

        assertThat(plan("internal-network-name = k8s", nodes).lines())
                .hasSize(48)
                .startsWith(
                        "~ worker-0  (MOVE from 192.168.0.2 to 172.16.0.2)  -InternalIP 192.168.0.2, +InternalIP 172.16.0.2")
                .endsWith("Plan: 40 to change (40 moves), 0 held, 0 unchanged, 0 ignored.");

        fake.fault((request, reply) -> Reply.html(404, "Not Found"));
        assertThat(plan("", nodes).lines())
                .hasSizeLessThan(10)
                .contains("40 Nodes held: CloudUnavailable. For worker-0:");
    }

    @Test
    void aMistypedNameGetsASuggestion() {
        Planner planner = planner("", List.of(node(Machine.named("ctl03.example.test")), node(Machine.worker(1))));

        assertThat(planner.node("node/worker-1").name()).isEqualTo("worker-1");
        assertThatThrownBy(() -> planner.node("wroker-1")).hasMessageEndingWith("Did you mean \"worker-1\"?");
        assertThatThrownBy(() -> planner.node("ctl03")).hasMessageEndingWith("Did you mean \"ctl03.example.test\"?");
    }

    @Test
    void aGuessIsHeldAlsoWhenOnlyItsOwnNodeIsExamined() {
        fake.add(Machine.named("worker-1", Port.on("k8s", "172.16.0.5")));
        NodeView guesser = joining("worker-1.novalocal", "");

        NodePlan alone = NodePlan.of(
                planner("", List.of(guesser)).examine(List.of(guesser)).get(0), Results.NONE);
        NodePlan contested = NodePlan.of(
                planner("", List.of(guesser, joining("worker-1", "")))
                        .examine(List.of(guesser))
                        .get(0),
                Results.NONE);

        assertThat(alone.providerID()).isNotNull();
        assertThat(contested.changes()).isFalse();
        assertThat(contested.hold().reason()).isEqualTo(HoldReason.INSTANCE_CLAIMED);
        assertThat(contested.hold().message()).contains("Node worker-1 holds");
    }

    @Test
    void aTaintedNodeOfAnotherProviderIsNamed() {
        assertThat(plan("", List.of(joining("edge-1", "k3s://edge-1"))))
                .startsWith("  edge-1  (ignored)\n    Warning: Its providerID \"k3s://edge-1\" is another provider's")
                .endsWith("0 unchanged, 1 ignored.\n");
    }

    private static NodeView joining(String name, String providerId) {
        NodeState state =
                new NodeState(new NodeIdentity(name, providerId, ""), List.of(), Map.of(), Map.of(), true, false);
        return new NodeView(name, "1", state, List.of(), Map.of(), 0, List.of(), Map.of(), false);
    }

    private String plan(String networking, List<NodeView> nodes) {
        return plan(networking, nodes.toArray(NodeView[]::new));
    }
}
