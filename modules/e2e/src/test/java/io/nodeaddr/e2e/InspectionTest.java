package io.nodeaddr.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.nodeaddr.e2e.rig.Account;
import io.nodeaddr.e2e.rig.Child;
import io.nodeaddr.e2e.rig.EndToEnd;
import io.nodeaddr.e2e.rig.Lab;
import io.nodeaddr.e2e.rig.Nodes;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Machine.Port;
import io.nodeaddr.testkit.Reply;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** {@code plan} and {@code explain}, under the read-only role. */
@EndToEnd
class InspectionTest {
    private final Lab lab;
    private final Nodes nodes;
    private final FakeCloud cloud;
    private final Account viewer;

    InspectionTest(Lab lab) {
        this.lab = lab;
        nodes = lab.nodes();
        cloud = lab.cloud("openstack");
        viewer = lab.accounts().withRoles("viewer");
        nodes.join(cloud, Machine.worker(1));
    }

    @Test
    void aCloudOutageIsAnErrorAndNotAnEmptyPlan() {
        cloud.fault((request, reply) -> Reply.html(503, "Service Unavailable"));

        Child plan = lab.nodeaddr(cloud, viewer, "plan", "-o", "json").exitsWith(1);

        assertThat(plan.err()).contains("the cloud gave no answer for 1 Node");
        assertThat(plan.json().at("/nodes/0/hold/reason").asString()).isEqualTo("CloudUnavailable");
    }

    @Test
    void kubeconfigFilesAreMergedAndTheContextChoosesAmongThem() {
        Path stranger = kubeconfig("stranger", lab.accounts().withRoles());
        lab.setVariable("KUBECONFIG", stranger + File.pathSeparator + kubeconfig("viewer", viewer));

        Child current = lab.nodeaddr("plan", lab.confFlag(cloud));
        Child chosen = lab.nodeaddr("plan", lab.confFlag(cloud), "--context=viewer");

        assertThat(current.exitsWith(1).err()).contains("does not let this account list Nodes");
        assertThat(chosen.exitsWith(2).out()).contains("worker-1", "172.16.0.3");
    }

    @Test
    void aSelectorNarrowsThePlan() {
        nodes.register(Nodes.joining(cloud, cloud.add(Machine.worker(2)))
                .editMetadata()
                .addToLabels("pool", "blue")
                .endMetadata());

        Child plan = lab.nodeaddr(cloud, viewer, "plan", "-l", "pool in (blue, green)", "-o", "json");

        assertThat(namesIn(plan.exitsWith(2))).containsExactly("worker-2");
    }

    @Test
    void aHoldIsAFailureOnlyWithStrict() {
        Child right = lab.nodeaddr(cloud, viewer, "plan", "--strict").exitsWith(2);
        String typo = "--networking-config="
                + lab.scratch().write("typo.conf", "[Networking]\ninternal-network-name = k9s\n");

        Child lenient = lab.nodeaddr(cloud, viewer, "plan", typo, "--addresses-only");
        Child strict = lab.nodeaddr(cloud, viewer, "plan", typo, "--addresses-only", "--strict");

        assertThat(right.err()).isEmpty();
        assertThat(strict.exitsWith(1).out())
                .contains("HELD: NoMatchingNetwork")
                .isEqualTo(lenient.exitsWith(0).out());
        assertThat(strict.err()).hasLineCount(1).contains("1 Node would be held");
    }

    @Test
    void withAddressesOnlyTheRestIsLeftToTheCcm() {
        Child planning = lab.nodeaddr(cloud, viewer, "plan", "--addresses-only", "-o", "json");
        Child explaining = lab.nodeaddr(cloud, viewer, "explain", "worker-1", "--addresses-only", "-o", "json");

        JsonNode plan = planning.exitsWith(2).json().at("/nodes/0");
        assertThat(plan.at("/after/0/address").asString()).isEqualTo("172.16.0.3");
        assertThat(plan.get("providerID").isNull()).isTrue();
        assertThat(plan.get("removesTaint").asBoolean()).isFalse();
        assertThat(plan.get("labels").findValuesAsString("key")).containsExactly("nodeaddr.io/managed");
        assertThat(explaining.exitsWith(0).json().get("plan")).isEqualTo(plan);
    }

    @Test
    void aNodeOutsideTheNodeSelectorIsNotSeen() {
        nodes.join(cloud, Machine.worker(2));
        String selector = "--node-selector=kubernetes.io/hostname=worker-2";

        Child plan = lab.nodeaddr(cloud, viewer, "plan", selector, "-o", "json");
        Child explain = lab.nodeaddr(cloud, viewer, "explain", "worker-1", selector);

        assertThat(namesIn(plan.exitsWith(2))).containsExactly("worker-2");
        assertThat(explain.exitsWith(1).err())
                .contains("no Node \"worker-1\" that matches --node-selector", "another site")
                .doesNotContain("Did you mean");
    }

    @ParameterizedTest(name = "instance metadata disabled: {0}")
    @ValueSource(booleans = {true, false})
    void aPlanOnAwsWarnsOnceOfAMissingClusterId(boolean disabled) {
        FakeCloud aws = lab.cloud("aws");
        lab.setVariable("AWS_EC2_METADATA_DISABLED", String.valueOf(disabled));
        lab.setVariable("AWS_EC2_METADATA_SERVICE_ENDPOINT", aws.url());
        String node = nodes.join(aws, Machine.worker(2));
        Path withoutId = lab.scratch().write("cloud.conf", Lab.conf(aws).replaceFirst("KubernetesClusterID.*", ""));

        Child with = lab.nodeaddr(aws, viewer, "plan", node);
        Child without = lab.nodeaddr("plan", node, "--cloud-config=" + withoutId, lab.kubeconfigFlag(viewer));

        assertThat(with.exitsWith(2).err()).isEmpty();
        assertThat(without.exitsWith(0).err()).hasLineCount(1).contains("cluster ID", "Set KubernetesClusterID");
        assertThat(without.out()).contains("KubernetesClusterID");
    }

    @Test
    void aMistypedNodeNameGetsASuggestion() {
        Child explain = lab.nodeaddr(cloud, viewer, "explain", "wroker-1").exitsWith(1);

        assertThat(explain.err()).hasLineCount(1).contains("no Node \"wroker-1\"", "Did you mean \"worker-1\"?");
        assertThat(explain.out()).isEmpty();
    }

    @Test
    void explainNamesTheWriterAndSaysWhyARequestWaits() throws Exception {
        nodes.patchStatus("worker-1", PatchType.JSON_MERGE, """
                {"status": {"addresses": [{"type": "InternalIP", "address": "192.0.2.1"}]}}
                """);
        String request = lab.requests().make("worker-1", "192.168.0.3");

        Child explain = lab.nodeaddr(cloud, viewer, "explain", "worker-1").exitsWith(0);

        assertThat(explain.out())
                .containsPattern("InternalIP 192\\.0\\.2\\.1 +another-controller")
                .containsSubsequence(request + " is pending", "IP SAN 192.168.0.3 is not published");
    }

    @Test
    void aRoutedAddressThatAnotherNodesInstanceSharesIsHeldAlsoWhenOnlyOneNodeIsPlanned() {
        nodes.register(declaring("own", "172.16.9.1", "198.51.100.1"));
        nodes.register(declaring("shared", "172.16.9.2", "198.51.100.2"));
        nodes.join(cloud, routed("neighbour", "172.16.9.3", "198.51.100.2"));

        Child own = lab.nodeaddr(cloud, viewer, "plan", "own", "-o", "json");
        Child shared = lab.nodeaddr(cloud, viewer, "plan", "shared", "-o", "json");

        assertThat(own.exitsWith(2).json().at("/nodes/0/after/0/address").asString())
                .isEqualTo("198.51.100.1");
        assertThat(namesIn(shared.exitsWith(0))).containsExactly("shared");
        assertThat(shared.json().at("/nodes/0/hold/message").asString()).contains("also gives to Node neighbour");
    }

    private NodeBuilder declaring(String name, String address, String routedAddress) {
        return Nodes.running(cloud, cloud.add(routed(name, address, routedAddress)))
                .editMetadata()
                .addToAnnotations("nodeaddr.io/internal-ip", routedAddress)
                .endMetadata();
    }

    private static Machine routed(String name, String address, String routedAddress) {
        return Machine.named(name, Port.on("k8s", address).routing(routedAddress + "/32"));
    }

    private Path kubeconfig(String context, Account account) {
        return lab.scratch()
                .write(context, lab.plane().kubeconfig(context, lab.plane().url(), account));
    }

    private static List<String> namesIn(Child plan) {
        return plan.json()
                .path("nodes")
                .valueStream()
                .map(node -> node.path("name").asString())
                .toList();
    }
}
