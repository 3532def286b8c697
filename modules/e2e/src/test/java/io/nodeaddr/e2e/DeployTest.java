package io.nodeaddr.e2e;

import static io.nodeaddr.e2e.rig.Wait.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicy;
import io.nodeaddr.e2e.rig.Account;
import io.nodeaddr.e2e.rig.Audit.Call;
import io.nodeaddr.e2e.rig.EndToEnd;
import io.nodeaddr.e2e.rig.Lab;
import io.nodeaddr.e2e.rig.Nodes;
import io.nodeaddr.e2e.rig.Programs;
import io.nodeaddr.e2e.rig.Replica;
import io.nodeaddr.e2e.rig.Scratch;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Everything in deploy/ is rendered and applied, and nodeaddr then works with those arguments and those rights. */
@EndToEnd(tools = {"kustomize", "helm", "kubectl"})
class DeployTest {
    private static final Path DEPLOY = Programs.ROOT.resolve("deploy");
    private static final String ADDRESSES_ONLY = "--addresses-only";
    private static final String APPROVE = "--approve-serving-certs";

    private final Lab lab;

    DeployTest(Lab lab) {
        this.lab = lab;
    }

    @ParameterizedTest
    @MethodSource("overlays")
    void sidecar(Path overlay) throws Exception {
        Workload workload = apply(kustomize(overlay));

        List<String> controllers = Workload.ccmControllers(workload.pod());
        if (workload.has(ADDRESSES_ONLY)) {
            assertThat(controllers).isEqualTo(controllersOfTheCcmUnder(overlay));
        } else {
            assertThat(controllers).isNotEmpty().doesNotContain("cloud-node", "cloud-node-controller");
            if (controllers.contains("*")) {
                boolean olderName =
                        workload.has("--cloud-provider=cloudstack") || workload.has("--cloud-provider=azure");
                assertThat(controllers).containsExactly("*", olderName ? "-cloud-node" : "-cloud-node-controller");
            }
        }
        for (String component : List.of("approve-serving-certs", "probe")) {
            assertThat(workload.has("--" + component))
                    .as(component)
                    .isEqualTo(usedBy(overlay).anyMatch(used -> used.endsWith(component)));
        }
        doesItsJob(workload);
    }

    /** The overlays bring in the others. */
    @Test
    void everyKustomizationIsApplied() throws IOException {
        List<Path> userRoles = List.of(Path.of("rbac/viewer"), Path.of("rbac/doctor"));
        userRoles.forEach(role -> lab.apply(kustomize(role)));

        assertThat(kustomizations())
                .isSubsetOf(Stream.concat(overlays().stream(), userRoles.stream())
                        .flatMap(DeployTest::usedBy)
                        .toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kube-system | cloudProvider=openstack,addressesOnly=false
            kube-system | cloudProvider=aws,addressesOnly=false
            kube-public | cloudProvider=gce,addressesOnly=false,servingCerts.approve=true
            kube-system | cloudProvider=azure,networking.internal-network-name=k8s,addressesOnly=true,probe=false
            kube-system | cloudProvider=cloudstack,addressesOnly=false,networking.internal-network-name=k8s
            kube-system | cloudProvider=vsphere,addressesOnly=false,networking.internal-cidr=172.16.0.0/16,nodeLabels.tier=edge
            """)
    void chart(String namespace, String values) throws Exception {
        Workload workload = apply(helm(namespace, "--set=" + values));

        assertThat(values)
                .contains("cloudProvider=" + workload.flag("--cloud-provider").orElseThrow());
        assertThat(workload.has(APPROVE)).isEqualTo(values.contains("approve"));
        assertThat(workload.has(ADDRESSES_ONLY)).isEqualTo(values.contains("addressesOnly=true"));
        assertThat(workload.has("--probe=false")).isEqualTo(values.contains("probe=false"));
        assertThat(workload.has("--node-labels=tier=edge")).isEqualTo(values.contains("nodeLabels"));
        doesItsJob(workload);
    }

    @Test
    void chartWithTheValuesOfTheFirstReleaseMakesADryRun() {
        Workload workload = apply(helm(
                "kube-system", "--values=" + DEPLOY.resolve("testdata/helm-values.yaml"), "--set=addressesOnly=false"));
        FakeCloud cloud = lab.cloud(workload.flag("--cloud-provider").orElseThrow());
        lab.nodes().join(cloud, Machine.worker(1));
        Account account = workload.account(lab);

        Replica replica = workload.start(lab, cloud, account);
        replica.process().awaitLog("Dry run: would set the addresses to InternalIP 172.16.0.3");
        replica.stop();

        assertThat(lab.callsBy(account)).isNotEmpty().noneMatch(Call::writes);
    }

    @Test
    void staticPod() throws Exception {
        lab.apply(kustomize(Path.of("rbac/controller")));

        doesItsJob(apply(Scratch.read(DEPLOY.resolve("static-pod/nodeaddr.yaml"))));
    }

    private void doesItsJob(Workload workload) throws Exception {
        FakeCloud cloud = lab.cloud(workload.flag("--cloud-provider").orElseThrow());
        Replica replica = workload.start(lab, cloud, workload.account(lab));
        replica.process().awaitLog("Watching 0 Nodes");

        String node = lab.nodes().join(cloud, Machine.worker(1));
        lab.nodes().awaitEvent(node, "Synced");
        if (workload.has(ADDRESSES_ONLY)) {
            assertThat(Nodes.taints(lab.nodes().get(node))).contains(Nodes.UNINITIALIZED);
            eventually(() -> assertThat(Fence.guards(lab, node)).isTrue());
        } else {
            lab.nodes().awaitInitialised(node);
            assertThat(workload.manifests().all(ValidatingAdmissionPolicy.class))
                    .isEmpty();
        }
        assertThat(Nodes.internalIps(lab.nodes().get(node))).containsExactly("172.16.0.3");
        if (workload.has(APPROVE)) {
            lab.requests().awaitApproval(lab.requests().make(node, "172.16.0.3"));
        }

        // Giving the Lease up takes the same right as renewing it.
        var lease = lab.admin().leases().inNamespace("kube-system").withName("nodeaddr");
        assertThat(lease.require().getSpec().getHolderIdentity()).isNotEmpty();
        replica.stop();
        assertThat(lease.require().getSpec().getHolderIdentity()).isNullOrEmpty();
        assertThat(replica.process().err()).doesNotContain("Ignoring these flags", "have no effect");
    }

    private Workload apply(String yaml) {
        lab.apply(yaml);
        return Workload.in(new Manifests(yaml));
    }

    private List<String> controllersOfTheCcmUnder(Path overlay) {
        Path ccm = overlay.resolve(read(overlay).path("resources").get(0).asString());
        return Workload.ccmControllers(
                Workload.pods(new Manifests(kustomize(ccm))).get(0));
    }

    private String kustomize(Path folder) {
        return lab.tool(
                Programs.path("kustomize"), "build", DEPLOY.resolve(folder).toString());
    }

    private String helm(String namespace, String... values) {
        Stream<String> command = Stream.of("template", "nodeaddr", Helm.CHART.toString(), "--namespace=" + namespace);
        return lab.tool(
                Programs.path("helm"), Stream.concat(command, Stream.of(values)).toArray(String[]::new));
    }

    /** The kustomizations that put the sidecar's components on a stand-in CCM. */
    static List<Path> overlays() throws IOException {
        return kustomizations().stream()
                .filter(folder -> read(folder).path("kind").asString().equals("Kustomization"))
                .filter(folder -> read(folder).has("components"))
                .toList();
    }

    private static List<Path> kustomizations() throws IOException {
        try (Stream<Path> files = Files.walk(DEPLOY)) {
            return files.filter(file -> file.endsWith("kustomization.yaml"))
                    .map(file -> DEPLOY.relativize(file.getParent()))
                    .sorted()
                    .toList();
        }
    }

    /** The folder itself, and every kustomization that it draws on. */
    private static Stream<Path> usedBy(Path folder) {
        return Stream.concat(
                Stream.of(folder),
                Stream.of("resources", "components")
                        .flatMap(key -> read(folder).path(key).valueStream())
                        .map(entry -> folder.resolve(entry.asString()).normalize())
                        .filter(entry -> Files.isDirectory(DEPLOY.resolve(entry)))
                        .flatMap(DeployTest::usedBy));
    }

    private static JsonNode read(Path folder) {
        return YAMLMapper.shared().readTree(DEPLOY.resolve(folder).resolve("kustomization.yaml"));
    }
}
