package io.nodeaddr.app.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.app.plan.Planner.Finding;
import io.nodeaddr.controller.kube.NodeView;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.move.Handshake;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Machine.Port;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How a plan leads from a cluster on several networks to the setting that unifies it. */
class PlanNetworksTest extends PlannerFixture {
    private final Set<String> dialled = ConcurrentHashMap.newKeySet();

    @Test
    void withoutAProbeTheSuggestionMovesTheFewestNodes() {
        assertThat(text(plan("", mostlyOnDeploy()))).isEqualTo("""
                NETWORK  NODES  FIRST INTERNALIP NOW  AFTER
                deploy   3      2                     2
                k8s      3      1                     1

                To put the first InternalIPs on deploy, use this setting in place of any other internal-network-name:
                    [Networking]
                    internal-network-name = deploy
                That plan has 1 move and 0 held Nodes. Add --probe first, to see on which networks the kubelets answer.

                Plan: 0 to change (0 moves), 0 held, 3 unchanged, 0 ignored.
                """);
    }

    @Test
    void withAProbeTheSuggestionFollowsTheKubelets() {
        Plan plan = probed("", mostlyOnDeploy(), "172.16.");

        assertThat(plan.networks())
                .containsExactly(new NetworkUse("deploy", 3, 2, 2, 0L), new NetworkUse("k8s", 3, 1, 1, 3L));
        assertThat(plan.suggestion()).isEqualTo(new Suggestion(List.of("k8s"), 2, 0, 3L));
        assertThat(text(plan)).contains("KUBELETS THAT ANSWER", "3 kubelets would answer on the first InternalIP.");
    }

    @Test
    void theOnlyAddressOnWhichAKubeletAnswersIsNotDroppedInSilence() {
        NodeView node = node(Machine.worker(0), "192.168.0.2", "172.16.0.2");

        NodePlan plan = probed("", List.of(node), "172.16.").nodes().get(0);

        assertThat(plan.kubeletAnswersOn()).containsExactly("172.16.0.2");
        assertThat(plan.warnings())
                .containsExactly(
                        "The kubelet answers on 172.16.0.2, and not on 192.168.0.2, which would be the first InternalIP.");
    }

    @Test
    void aMoveAwayFromTheKubeletIsBlocked() {
        kubeletPort = 10250;
        List<NodeView> nodes = List.of(node(Machine.worker(0), "172.16.0.2"));

        assertThat(text(probed("internal-network-name = deploy", nodes, "172.16.")))
                .contains(
                        "(MOVE from 172.16.0.2 to 192.168.0.2, waits for: kubelet, in-service)",
                        "internal-network-name = k8s");
        assertThat(text(probed("internal-network-name = deploy", nodes, "nowhere")))
                .contains("(MOVE from 172.16.0.2 to 192.168.0.2, waits for: kubelet)", "No kubelet answered.")
                .doesNotContain("internal-network-name = k8s");
    }

    @Test
    void aProbeLeavesOutPublicAddressesAndThoseThatOnlyTheNodeClaims() {
        NodeView node =
                node(Machine.named("ctl03", Port.on("k8s", "172.16.0.2").withPublic("10.13.250.32")), "192.0.2.1");

        probed("", List.of(node), "172.16.");

        assertThat(dialled).containsExactly("172.16.0.2:10250");
    }

    @ParameterizedTest
    @ValueSource(strings = {"k8s", "cluster net #1", "a\"b\\c;d"})
    void theSuggestionUnifiesTheFleetWhenItIsPasted(String network) {
        List<NodeView> nodes = List.of(
                node(
                        Machine.named("a", Port.on("deploy", "192.168.0.2"), Port.on(network, "172.16.0.2")),
                        "192.168.0.2"),
                node(Machine.named("b", Port.on(network, "172.16.0.3")), "172.16.0.3"));
        String line = text(plan("", nodes))
                .lines()
                .filter(each -> each.contains("internal-network-name = "))
                .findFirst()
                .orElseThrow();

        Plan next = plan(line, nodes);

        assertThat(next.networks().get(0)).isEqualTo(new NetworkUse(network, 2, 1, 2, null));
        assertThat(next.suggestion()).isNull();
    }

    @Test
    void aNetworkForEachZoneIsLeftAloneUnlessTheKubeletsAnswerElsewhere() {
        List<NodeView> nodes = List.of(
                node(Machine.named("a", Port.on("zone-a", "10.1.0.2"), Port.on("storage", "10.9.0.2")), "10.1.0.2"),
                node(Machine.named("b", Port.on("zone-b", "10.2.0.2"), Port.on("storage", "10.9.0.3")), "10.2.0.2"));

        assertThat(plan("", nodes).suggestion()).isNull();
        assertThat(probed("", nodes, "10.").suggestion()).isNull();
        assertThat(probed("", nodes, "10.9.").suggestion()).isEqualTo(new Suggestion(List.of("storage"), 2, 0, 2L));
    }

    @Test
    void oneNodeThatIsPinnedElsewhereDoesNotOverturnTheSetting() {
        NodeView worker = node(Machine.worker(2), "172.16.0.4");
        NodeState state = worker.state();
        NodeView pinned = with(
                worker,
                new NodeState(
                        state.identity(),
                        state.addresses(),
                        Map.of(),
                        Map.of(NodeState.INTERNAL_IP, "172.16.0.4"),
                        false,
                        false));
        List<NodeView> nodes = List.of(node(Machine.worker(0), "192.168.0.2"), pinned);

        assertThat(plan("internal-network-name = deploy\n", nodes).suggestion()).isNull();
    }

    @Test
    void nothingIsSuggestedFromAPartOfTheCluster() {
        List<NodeView> nodes = mostlyOnDeploy();
        Planner planner = planner("", nodes);

        Plan plan = Plan.of(planner, planner.examine(nodes.subList(1, 3)), Optional.empty());

        assertThat(plan.networks()).extracting(NetworkUse::before).containsExactly(1L, 1L);
        assertThat(plan.suggestion()).isNull();
    }

    private List<NodeView> mostlyOnDeploy() {
        return List.of(
                node(Machine.worker(0), "192.168.0.2"),
                node(Machine.worker(1), "192.168.0.3"),
                node(Machine.worker(2), "172.16.0.4"));
    }

    private Plan plan(String networking, List<NodeView> nodes) {
        Planner planner = planner(networking, nodes);
        return Plan.of(planner, planner.examine(nodes), Optional.empty());
    }

    /** The kubelets answer on the addresses that start with {@code prefix}. */
    private Plan probed(String networking, List<NodeView> nodes, String prefix) {
        Planner planner = planner(networking, nodes);
        List<Finding> findings = planner.examine(nodes);
        KubeletProbe probe = new KubeletProbe(
                (address, port) -> {
                    dialled.add(address + ":" + port);
                    return Handshake.withoutCertificate(
                            address.toString().startsWith(prefix)
                                    ? Handshake.Connection.OPEN
                                    : Handshake.Connection.REFUSED);
                },
                silent());
        return Plan.of(planner, findings, Optional.of(probe.probeInternal(findings)));
    }

    private static String text(Plan plan) {
        return printed(terminal -> new PlanText(terminal).print(plan, false));
    }
}
