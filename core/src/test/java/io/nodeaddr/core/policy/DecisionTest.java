package io.nodeaddr.core.policy;

import static io.nodeaddr.core.Situations.decide;
import static io.nodeaddr.core.Situations.found;
import static io.nodeaddr.core.Situations.instance;
import static io.nodeaddr.core.Situations.node;
import static io.nodeaddr.core.Situations.outcome;
import static io.nodeaddr.core.Situations.policy;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.core.Situations;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.model.StrayKeys;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** What a Decision says beside its addresses, and the change that follows from it. */
class DecisionTest {
    @Test
    void aReplacedInstanceIsNamedWithTheWayOut() {
        Decision decision = Situations.policy("")
                .decide(
                        Situations.node("running"),
                        new Lookup.Missing("vm-1 is gone", Optional.of("vm-2")),
                        new NodeIndex());

        assertThat(((Decision.Hold) decision).message())
                .contains("vm-1 is gone. Instance vm-2 has taken its place", "kubectl delete node worker-1");
    }

    private static final String K8S = "internal-network-name = k8s";

    @Test
    void everyAddressHasAReason() {
        Decision decision =
                decide(K8S, "deploy=10.1.0.5>203.0.113.5 k8s=10.2.0.5,10.2.0.9>203.0.113.9,10.8.0.0/24", "");

        assertThat(decision.verdicts())
                .extracting(verdict -> verdict.address() + ": " + verdict.reason())
                .containsExactly(
                        "10.2.0.5: it is the lowest address",
                        "10.1.0.5: not on network \"k8s\" (cloud.conf:2)",
                        "203.0.113.5: public address of 10.1.0.5",
                        "10.2.0.9: 10.2.0.5 is the lowest address",
                        "203.0.113.9: bound to the secondary address 10.2.0.9",
                        "10.8.0.0/24: routed to the NIC, and not declared");
    }

    @Test
    void aHoldNamesTheCauseTheCandidatesAndTheFix() {
        Decision.Hold hold = (Decision.Hold) decide(K8S, "deploy\u001b=10.1.0.5>203.0.113.5", "");

        assertThat(hold.message()).contains("\"k8s\" (cloud.conf:2)", "10.1.0.5 on \"deploy\\u001b\"", "Attach a NIC");
        assertThat(hold.verdicts())
                .hasSize(2)
                .allMatch(verdict -> verdict.publishedAs().isEmpty());
    }

    @Test
    void aHoldThatAnAnnotationCausedPointsAtTheAnnotation() {
        assertThat(((Decision.Hold) decide(K8S, "k8s=10.1.0.5", "network=10.1.0.0/33")).message())
                .contains("Correct or remove the annotation", "valid CIDRs");
    }

    @Test
    void aMisplacedOrMisspeltKeyIsReported() {
        Map<String, String> keys = Map.of(NodeState.IGNORE_LABEL, "no", NodeState.INTERNAL_IP, "10.0.0.1");

        assertThat(StrayKeys.warnings(new NodeState(node("").identity(), List.of(), keys, keys, true, false)))
                .singleElement()
                .asString()
                .startsWith("Without effect: annotation nodeaddr.io/ignore, label nodeaddr.io/internal-ip.");
        assertThat(StrayKeys.warnings(node("ip=10.0.0.1 network=a kubelet=10.0.0.1")))
                .isEmpty();
    }

    @Test
    void anAnswerWithoutAnInstanceHolds() {
        assertThat(List.of(
                        new Lookup.Missing("none"), new Lookup.Ambiguous(List.of("b", "a")), new Lookup.Unknown("500")))
                .extracting(lookup -> outcome(policy("").decide(node(""), lookup, new NodeIndex())))
                .containsExactly("InstanceNotFound", "InstanceAmbiguous", "CloudUnavailable");
    }

    @Test
    void aDeclarationAgainstASelectorIsReported() {
        String nics = "deploy=10.1.0.5 k8s=10.2.0.5";

        assertThat(((Decision.Publish) decide(K8S, nics, "kubelet=10.1.0.5"))
                        .conflict()
                        .orElseThrow())
                .contains("10.1.0.5", "\"k8s\"", "--node-ip");
        assertThat(((Decision.Publish) decide(K8S, nics, "kubelet=10.2.0.5")).conflict())
                .isEmpty();
    }

    @Test
    void aRoutedAddressMustBeNoOtherNodes() {
        Lookup own = found(instance("a=10.0.0.1,10.0.0.250/32"));
        Lookup sharer =
                found(instance("vm-2", instance("a=10.0.0.2,10.0.0.250/32").nics(), false, List.of()));
        NodeState node = node("ip=10.0.0.250");
        NodeIndex index = new NodeIndex();
        index.record("worker-1", own);

        index.expect("worker-2");
        assertThat(outcome(policy("").decide(node, own, index))).isEqualTo("CloudUnavailable");
        index.record("worker-2", sharer);
        assertThat(outcome(policy("").decide(node, own, index))).isEqualTo("DeclarationNotConfirmed");
        index.record("worker-2", new Lookup.Unknown("500"));
        assertThat(outcome(policy("").decide(node, own, index))).isEqualTo("DeclarationNotConfirmed");
        index.remove("worker-2");
        assertThat(outcome(policy("").decide(node, own, index))).isEqualTo("in=10.0.0.250");
    }

    @Test
    void aNodeThatIsRightNeedsNoChangeWhateverTheOrderOfTypes() {
        String node = "running host=w ex=203.0.113.5 in=10.0.0.5";

        assertThat(NodeChange.between(
                                node(node), decide("", "a=10.0.0.5>203.0.113.5", node), NodeChange.Mode.WHOLE_NODE)
                        .isEmpty())
                .isTrue();
    }

    @Test
    void aHeldNodeGetsItsIdentityAndKeepsItsTaint() {
        NodeChange change = NodeChange.between(node(""), decide(K8S, "a=10.0.0.5", ""), NodeChange.Mode.WHOLE_NODE);

        assertThat(change.providerId()).contains("fake:///vm-1");
        assertThat(change.labels()).hasSize(6).containsEntry("topology.kubernetes.io/zone", "az-a");
        assertThat(change.addresses()).isEmpty();
        assertThat(change.removesTaint()).isFalse();
    }

    @Test
    void labelsAreMadeValidAndTheCloudsOwnDoNotOverwrite() {
        NodeState node = new NodeState(node("").identity(), List.of(), Map.of("x/kept", "mine"), Map.of(), true, false);
        var placement = new Instance.Placement(
                "_4 CPU / 8 GiB!", "a".repeat(62) + ".b", "", Map.of("x/kept", "theirs", "x/new", "n"));

        assertThat(NodeLabels.toSet(node, Optional.of(placement)))
                .containsEntry("node.kubernetes.io/instance-type", "4-CPU-8-GiB")
                .containsEntry("topology.kubernetes.io/zone", "a".repeat(62))
                .containsEntry("x/new", "n")
                .doesNotContainKeys("x/kept", "topology.kubernetes.io/region");
    }

    @Test
    void aRunningNodeOnlyHasItsBetaLabelsCopied() {
        Map<String, String> labels = Map.of("failure-domain.beta.kubernetes.io/zone", "old");
        NodeState node = new NodeState(node("").identity(), List.of(), labels, Map.of(), false, false);

        NodeChange change = NodeChange.between(node, decide("", "a=10.0.0.5", "running"), NodeChange.Mode.WHOLE_NODE);

        assertThat(change.labels()).isEqualTo(Map.of("topology.kubernetes.io/zone", "old"));
        assertThat(change.providerId()).isEmpty();
    }
}
