package io.nodeaddr.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Toleration;
import io.nodeaddr.e2e.rig.EndToEnd;
import io.nodeaddr.e2e.rig.Lab;
import io.nodeaddr.e2e.rig.Nodes;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Where the chart's pods may run, and how they are replaced. */
@EndToEnd(tools = {"helm", "kubectl"})
class ChartPlacementTest {
    private static final String CONTROL_PLANE = "node-role.kubernetes.io/control-plane";

    private final Helm helm;

    ChartPlacementTest(Lab lab) {
        helm = new Helm(lab);
    }

    @Test
    void anyValueOfTheControlPlaneLabelFits() {
        PodSpec pod = render("nodeSelector: {pool: system}").pod();

        assertThat(pod.getNodeSelector()).isEqualTo(Map.of("pool", "system"));
        assertThat(requiredTerms(pod)).containsExactly(List.of(CONTROL_PLANE + " Exists"));
    }

    @Test
    void eachTermOfTheUsersAffinityStillNeedsTheControlPlane() {
        PodSpec pod = render("""
                affinity:
                  nodeAffinity:
                    requiredDuringSchedulingIgnoredDuringExecution:
                      nodeSelectorTerms:
                        - matchExpressions: [{key: east, operator: Exists}]
                        - matchExpressions: [{key: west, operator: DoesNotExist}]
                """).pod();

        assertThat(requiredTerms(pod))
                .containsExactly(
                        List.of("east Exists", CONTROL_PLANE + " Exists"),
                        List.of("west DoesNotExist", CONTROL_PLANE + " Exists"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            nodeSelector: {node-role.kubernetes.io/control-plane: "true"}     | node-role.kubernetes.io/control-plane | true
            nodeSelector: {node-role.kubernetes.io/control-plane: null, a: b} | a                                     | b
            runOnWorkers: true                                                | kubernetes.io/os                      | linux
            """)
    void anotherChoiceIsThePodsOnlyCondition(String values, String label, String value) {
        PodSpec pod = render(values).pod();

        assertThat(pod.getNodeSelector()).isEqualTo(Map.of(label, value));
        assertThat(pod.getAffinity()).isNull();
    }

    @Test
    void theTaintsOfANewClusterAreToleratedAndACordonIsNot() {
        assertThat(render("").pod().getTolerations())
                .extracting(Toleration::getKey)
                .contains(Nodes.UNINITIALIZED, CONTROL_PLANE, "node-role.kubernetes.io/etcd")
                .doesNotContain("node.kubernetes.io/unschedulable")
                .doesNotContainNull();
    }

    @Test
    void theTaintThatOnlyNodeaddrRemovesIsAlwaysTolerated() {
        assertThat(render("tolerations: []").pod().getTolerations())
                .extracting(Toleration::getKey)
                .containsExactly("nodeaddr.io/uninitialized");
    }

    @ParameterizedTest
    @CsvSource({"2, 1", "3, 2", "2, 50%"})
    void severalReplicasAreReplacedInTurnWithNoSpareNode(int replicas, String unavailable) {
        JsonNode update = strategy("replicas: %d\nmaxUnavailable: %s".formatted(replicas, unavailable))
                .path("rollingUpdate");

        assertThat(update.required("maxSurge").asInt()).isZero();
        assertThat(update.required("maxUnavailable").asString()).isEqualTo(unavailable);
    }

    /** Of a rolling update that may stop every replica, Helm 3's --wait would expect no pod. */
    @ParameterizedTest
    @ValueSource(
            strings = {"", "maxUnavailable: 50%", "replicas: 2\nmaxUnavailable: 2", "replicas: 3\nmaxUnavailable: 100%"
            })
    void anUpgradeThatMayStopEveryReplicaRecreatesThem(String values) {
        assertThat(strategy(values).required("type").asString()).isEqualTo("Recreate");
    }

    @Test
    void aPodWithANetworkOfItsOwnListensWhereTheKubeletProbes() {
        Workload workload = render("hostNetwork: false");

        assertThat(workload.pod().getHostNetwork()).isFalse();
        assertThat(workload.flag("--listen")).contains("0.0.0.0:10268");
    }

    private JsonNode strategy(String values) {
        return render(values).manifests().tree("Deployment").at("/spec/strategy");
    }

    private Workload render(String values) {
        return helm.render("cloudProvider: aws\naddressesOnly: false\n" + values);
    }

    private static List<List<String>> requiredTerms(PodSpec pod) {
        return pod
                .getAffinity()
                .getNodeAffinity()
                .getRequiredDuringSchedulingIgnoredDuringExecution()
                .getNodeSelectorTerms()
                .stream()
                .map(term -> term.getMatchExpressions().stream()
                        .map(each -> each.getKey() + " " + each.getOperator())
                        .toList())
                .toList();
    }
}
