package io.nodeaddr.e2e;

import static io.nodeaddr.e2e.rig.Wait.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicy;
import io.nodeaddr.e2e.rig.EndToEnd;
import io.nodeaddr.e2e.rig.Lab;
import io.nodeaddr.e2e.rig.Nodes;
import io.nodeaddr.e2e.rig.Programs;
import io.nodeaddr.e2e.rig.ReleasedChart;
import io.nodeaddr.e2e.rig.Scratch;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Machine;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Helm installs, upgrades and uninstalls the chart on the API server. */
@EndToEnd(tools = {"helm", "git"})
class ChartReleasesTest {
    private static final String ADDRESSES_ONLY = "addressesOnly: true\nnetworking: {internal-network-name: k8s}\n";

    private final Lab lab;
    private final Helm helm;

    ChartReleasesTest(Lab lab) {
        this.lab = lab;
        helm = new Helm(lab);
    }

    @AfterEach
    void uninstall() {
        helm.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"{cloudProvider: aws}", "{cloudProvider: aws, addressesOnly: null}"})
    void theModeIsNeverGuessed(String values) {
        assertThat(helm.refusal(values))
                .contains("addressesOnly is not set", "--set addressesOnly=true", "--set addressesOnly=false");
    }

    @Test
    void onlyTheFenceNeedsKubernetes130() {
        String values = "cloudProvider: aws\n" + ADDRESSES_ONLY;

        assertThat(helm.refusal(values, "--kube-version=1.29.9"))
                .contains("addressesOnly needs Kubernetes 1.30 or later", "1.29.9");
        assertThat(helm.template(values, "--kube-version=1.30.0-eks-1").all(ValidatingAdmissionPolicy.class))
                .hasSize(1);
        assertThat(helm.template("{cloudProvider: aws, addressesOnly: false}", "--kube-version=1.29.9")
                        .all(ValidatingAdmissionPolicy.class))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {cloudProvider: aws, addressesOnly: false}               | add --controllers=*,-cloud-node-controller.
            {cloudProvider: cloudstack, addressesOnly: false}        | add --controllers=*,-cloud-node.
            {cloudProvider: azure, addressesOnly: false}             | cloud-node-manager must not run
            {cloudProvider: aws, addressesOnly: true}                | (CCM) needs no change
            {cloudProvider: aws, addressesOnly: false, dryRun: true} | This is a dry run
            """)
    void theNotesSayWhatToDoWithTheCcm(String values, String advice) {
        helm.install("nodeaddr", values);

        assertThat(helm.notes("nodeaddr")).contains(advice);
    }

    @Test
    void eachOfTwoSitesServesAndFencesOnlyItsOwnNodes() {
        Workload east = helm.install("east", site("east", "{matchLabels: {site: east}}"));
        Workload west = helm.install("west", site("west", """
                {matchExpressions: [
                  {key: site, operator: In, values: [west, north]}, {key: pool, operator: NotIn, values: [edge]},
                  {key: site, operator: Exists}, {key: spot, operator: DoesNotExist}]}"""));
        FakeCloud cloud = lab.cloud("openstack");
        String inEast = join(cloud, 1, "east");
        String inWest = join(cloud, 2, "west");
        String elsewhere = join(cloud, 3, "south");

        east.start(lab, cloud, east.account(lab));
        west.start(lab, cloud, west.account(lab));

        assertThat(east.port()).isNotEqualTo(west.port());
        assertThat(west.flag("--node-selector")).contains("site in (west,north),pool notin (edge),site,!spot");
        for (String node : List.of(inEast, inWest)) {
            eventually(() -> assertThat(Fence.guards(lab, node)).isTrue());
            assertThat(Nodes.internalIps(lab.nodes().get(node)))
                    .singleElement()
                    .asString()
                    .startsWith("172.16.");
        }
        assertThat(lab.nodes().get(elsewhere).getMetadata().getLabels()).doesNotContainKey("nodeaddr.io/managed");

        helm.uninstall("east");

        eventually(() -> assertThat(Fence.guards(lab, inEast)).isFalse());
        assertThat(Fence.guards(lab, inWest)).isTrue();
    }

    @Test
    void aDryRunInstallsNoFenceAndTakesNoneFromAnotherRelease() {
        helm.install("east", site("east", "{matchLabels: {site: east}}"));

        helm.install("west", site("west", "{matchLabels: {site: west}}") + "dryRun: true");
        assertThat(fences()).containsOnlyKeys("policy nodeaddr-east-fence", "binding nodeaddr-east-fence");

        Workload upgraded = helm.upgradeReusingValues("west", "{}");
        assertThat(upgraded.manifests().all(ValidatingAdmissionPolicy.class)).isEmpty();

        helm.upgradeReusingValues("west", "dryRun: false");
        assertThat(fences()).containsKeys("policy nodeaddr-west-fence", "binding nodeaddr-west-fence");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "addressesOnly: false", "site: {name: west, selector: {matchLabels: {site: west}}}"})
    void anUpgradeToADryRunKeepsTheFenceAsItIs(String previewed) {
        helm.install("nodeaddr", site("east", "{matchLabels: {site: east}}"));
        Map<String, Object> before = fences();

        helm.upgradeReusingValues("nodeaddr", "dryRun: true\n" + previewed);
        assertThat(fences()).hasSize(2).isEqualTo(before);

        helm.upgradeReusingValues("nodeaddr", "{dryRun: false, addressesOnly: false}");
        assertThat(fences()).isEmpty();
    }

    @Test
    void twoSitesShareNoObjectName() {
        String extras = """
                cloudConfig: {contents: a}
                servingCerts: {approve: true}
                metrics: {expose: true, podMonitor: {enabled: true}, prometheusRule: {enabled: true}}
                """;

        assertThat(helm.template(site("east", "{matchLabels: {site: east}}") + extras)
                        .all(HasMetadata.class))
                .hasSize(16)
                .allMatch(object -> object.getMetadata().getName().startsWith("nodeaddr-east"));
    }

    /** These two names give the same port. */
    @Test
    void aSiteWhosePortIsTakenIsRefusedUntilItGetsAnother() {
        helm.install("first", site("site-20", "{matchLabels: {site: a}}"));
        String second = site("site-44", "{matchLabels: {site: b}}");

        assertThat(helm.refusedInstall("second", second))
                .contains("which the Deployment nodeaddr-site-20 already uses. Set metrics.port");
        assertThat(helm.install("second", second + "metrics: {port: 10300}").port())
                .isEqualTo(10300);
        assertThat(helm.upgradeReusingValues("first", "{}").port()).isEqualTo(10857);
    }

    @Test
    void releasesThatWouldShareALeaseOrNodesAreRefused() {
        helm.install("first", "{cloudProvider: aws, addressesOnly: false}");

        assertThat(helm.refusedInstall("second", "{cloudProvider: gce, addressesOnly: false}"))
                .contains("\"nodeaddr\"", "exists");
        assertThat(helm.refusal(site("east", "{}"))).contains("site.name is set and site.selector is not");
    }

    @ParameterizedTest
    @MethodSource("releasedValues")
    void anUpgradeKeepsTheMeaningOfReleasedValues(String values) {
        Workload before = helm.install("nodeaddr", ReleasedChart.V0_1_0.archive(lab), values);

        Workload after = helm.upgradeReusingValues("nodeaddr", "addressesOnly: false");

        assertThat(otherObjects(after)).isEqualTo(otherObjects(before));
        assertThat(after.pod())
                .usingRecursiveComparison()
                .ignoringFields("containers.image", "nodeSelector", "affinity", "tolerations")
                .isEqualTo(before.pod());
        assertThat(after.container().getImage())
                .isEqualTo(before.container().getImage().replace(":0.1.0", ":" + appVersion()));
        assertThat(after.pod().getTolerations()).containsAll(before.pod().getTolerations());
        assertThat(requiredLabels(after.pod())).containsExactlyInAnyOrderElementsOf(requiredLabels(before.pod()));
    }

    @Test
    void anUpgradeCanSwitchToAddressesOnly() {
        helm.install("nodeaddr", ReleasedChart.V0_1_0.archive(lab), "cloudProvider: openstack");
        Workload workload = helm.upgradeReusingValues("nodeaddr", ADDRESSES_ONLY);
        FakeCloud cloud = lab.cloud("openstack");
        String node = lab.nodes().join(cloud, Machine.worker(1));

        workload.start(lab, cloud, workload.account(lab));

        eventually(() -> assertThat(Fence.guards(lab, node)).isTrue());
        assertThat(Nodes.internalIps(lab.nodes().get(node))).containsExactly("172.16.0.3");
    }

    static Stream<String> releasedValues() {
        return Stream.of(
                "cloudProvider: openstack",
                "{cloudProvider: gce, cloudConfig: {secretName: own, key: gce.conf}, nodeSelector: {pool: system}}",
                "{cloudProvider: openstack, nodeSelector: null, tolerations: null, resources: null, priorityClassName: null}",
                Scratch.read(Programs.ROOT.resolve("deploy/testdata/helm-values.yaml")));
    }

    /** The specs on the API server, by kind and name. */
    private Map<String, Object> fences() {
        var api = lab.admin().admissionRegistration().v1();
        Map<String, Object> specs = new HashMap<>();
        api.validatingAdmissionPolicies()
                .list()
                .getItems()
                .forEach(policy -> specs.put("policy " + policy.getMetadata().getName(), policy.getSpec()));
        api.validatingAdmissionPolicyBindings()
                .list()
                .getItems()
                .forEach(binding -> specs.put("binding " + binding.getMetadata().getName(), binding.getSpec()));
        return specs;
    }

    private static String appVersion() {
        JsonNode chart = YAMLMapper.shared().readTree(Helm.CHART.resolve("Chart.yaml"));
        return chart.required("appVersion").asString();
    }

    /** All but the Deployment, without the version label. */
    private static List<JsonNode> otherObjects(Workload workload) {
        List<JsonNode> objects = workload.manifests().trees().stream()
                .filter(object -> !object.path("kind").asString().equals("Deployment"))
                .toList();
        objects.forEach(object -> object.withObject("/metadata/labels").remove("app.kubernetes.io/version"));
        return objects;
    }

    private static List<String> requiredLabels(PodSpec pod) {
        Stream<String> byAffinity = Stream.ofNullable(pod.getAffinity())
                .map(affinity -> affinity.getNodeAffinity().getRequiredDuringSchedulingIgnoredDuringExecution())
                .flatMap(required -> required.getNodeSelectorTerms().stream())
                .flatMap(term -> term.getMatchExpressions().stream())
                .map(expression -> expression.getKey());
        return Stream.concat(pod.getNodeSelector().keySet().stream(), byAffinity)
                .toList();
    }

    private String join(FakeCloud cloud, int number, String site) {
        return lab.nodes()
                .register(Nodes.joining(cloud, cloud.add(Machine.worker(number)))
                        .editMetadata()
                        .addToLabels("site", site)
                        .endMetadata());
    }

    private static String site(String name, String selector) {
        return "cloudProvider: openstack\n" + ADDRESSES_ONLY + "site: {name: " + name + ", selector: " + selector
                + "}\n";
    }
}
