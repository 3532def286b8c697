package io.nodeaddr.e2e.pods;

import static io.nodeaddr.e2e.rig.Nodes.UNINITIALIZED;
import static io.nodeaddr.e2e.rig.Nodes.internalIps;
import static io.nodeaddr.e2e.rig.Nodes.taints;
import static io.nodeaddr.e2e.rig.Wait.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.readiness.Readiness;
import io.nodeaddr.e2e.rig.Cluster;
import io.nodeaddr.e2e.rig.ClusterExtension;
import io.nodeaddr.e2e.rig.Host;
import io.nodeaddr.e2e.rig.Lab;
import io.nodeaddr.e2e.rig.Nodes;
import io.nodeaddr.e2e.rig.Programs;
import io.nodeaddr.e2e.rig.ReleasedChart;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The chart and the image, as an operator installs them. */
@ExtendWith(ClusterExtension.class)
class ChartIT {
    private static final String CHART =
            Programs.ROOT.resolve("deploy/helm/nodeaddr").toString();
    private static final String OPENSTACK = "--set=cloudProvider=openstack";
    private static final String IN_PLACE_OF_THE_CCM = "--set=addressesOnly=false";
    /** Otherwise the JVM would ignore an archive that does not fit the image's jars, and only start more slowly. */
    private static final String SHARED_CLASSES_REQUIRED =
            "--set=extraEnv[0].name=JAVA_TOOL_OPTIONS,extraEnv[0].value=-Xshare:on";

    /** nodeaddr exits at once with a usage error. */
    private static final String NEVER_READY = "--set=extraArgs={--no-such-flag}";

    @Test
    void onThreeNodesNoPodIsPendingAndASecondReplicaOutlastsAFailedUpgradeAndAPowerCut(Cluster cluster) {
        List<Host> hosts = List.of(cluster.boot(), cluster.boot(), cluster.boot());
        hosts.get(0).labelled("");
        hosts.get(1).labelled("true");
        hosts.get(2).labelled("");
        createSecret(cluster, Lab.conf(cluster.cloud()));

        cluster.helm("install", "nodeaddr", CHART, OPENSTACK, IN_PLACE_OF_THE_CCM, SHARED_CLASSES_REQUIRED, "--wait");

        assertThat(cluster.pods()).isNotEmpty().allMatch(Readiness::isPodReady);
        hosts.forEach(host -> cluster.awaitInitialised(host.machine()));

        cluster.helm("upgrade", "nodeaddr", CHART, "--reuse-values", "--set=replicas=2");
        cluster.awaitReady(2);
        cluster.helmFails("upgrade", "nodeaddr", CHART, "--reuse-values", NEVER_READY, "--wait", "--timeout=5s");

        awaitACrash(cluster);
        eventually(() -> assertThat(cluster.pods()).hasSize(2));
        cluster.awaitReady(1);
        cluster.servesANewNode();

        cluster.helm("rollback", "nodeaddr");
        cluster.awaitReady(2);
        Host leader = leaderAmong(hosts, cluster);
        assertThat(cluster.exec("deploy/nodeaddr", "explain", leader.name())).contains(leader.address());

        leader.cutPower();

        cluster.servesANewNode();
        assertThat(leaderAmong(hosts, cluster)).isNotSameAs(leader);
    }

    /** Helm 4 calls the way in which Helm 3 waits "legacy". */
    @Test
    void onOneNodeWaitFailsUntilAPodIsReadyAndThenNoneIsPending(Cluster cluster) {
        Host host = cluster.boot().labelled("");
        createSecret(cluster, Lab.conf(cluster.cloud()));

        for (String wait : List.of("--wait=legacy", "--wait=watcher")) {
            String error = cluster.helmFails(
                    "install", "nodeaddr", CHART, OPENSTACK, IN_PLACE_OF_THE_CCM, NEVER_READY, wait, "--timeout=8s");

            assertThat(error).as(wait).contains("deadline");
            awaitACrash(cluster);
            cluster.helm("uninstall", "nodeaddr");
            eventually(() -> assertThat(cluster.pods()).isEmpty());
        }

        cluster.helm("install", "nodeaddr", CHART, OPENSTACK, IN_PLACE_OF_THE_CCM, "--wait=legacy");

        assertThat(cluster.pods()).isNotEmpty().allMatch(Readiness::isPodReady);
        cluster.awaitInitialised(host.machine());
    }

    @Test
    void inAddressesOnlyModeItKeepsTheAddressesAndLeavesTheRestToTheCcm(Cluster cluster) {
        Host host = cluster.boot().labelled("");
        Nodes nodes = cluster.lab().nodes();
        Runnable ccmWrites = () -> nodes.patchStatus(host.name(), PatchType.JSON_MERGE, """
                {"status": {"addresses": [{"type": "InternalIP", "address": "%s"}]}}
                """.formatted(
                        host.machine().ports().get(0).addresses().get(0)));
        ccmWrites.run();
        createSecret(cluster, cluster.cloud().conf());

        cluster.helm(
                "install",
                "nodeaddr",
                CHART,
                OPENSTACK,
                "--set=addressesOnly=true,networking.internal-network-name=k8s,apiServer=" + Cluster.API_SERVER);

        cluster.awaitReady(1);
        eventually(() -> assertThat(internalIps(nodes.get(host.name()))).containsExactly(host.address()));
        eventually(() -> assertThatThrownBy(ccmWrites::run).hasMessageContaining("nodeaddr keeps the addresses"));
        nodes.awaitEvent(host.name(), "Synced");
        assertThat(taints(nodes.get(host.name()))).contains(UNINITIALIZED);
        // Without the controller's mode and [Networking], plan would find changes to make, and exit with 2.
        cluster.exec("deploy/nodeaddr", "plan", "--strict");

        cluster.helm("uninstall", "nodeaddr");

        eventually(() -> assertThat(cluster.pods()).isEmpty());
        ccmWrites.run();
        assertThat(internalIps(nodes.get(host.name()))).doesNotContain(host.address());
    }

    /** The released chart leaves its second replica Pending here. */
    @Test
    void anUpgradeFromTheReleasedChartReplacesBothPodsWithOne(Cluster cluster) {
        Host host = cluster.boot().labelled("");
        createSecret(cluster, Lab.conf(cluster.cloud()));
        String released = ReleasedChart.V0_2_0.archive(cluster.lab()).toString();
        cluster.helm("install", "nodeaddr", released, OPENSTACK, "--set=probe=true,image.tag=" + Cluster.VERSION);
        Pod before = cluster.awaitReady(1).get(0);
        cluster.awaitInitialised(host.machine());
        assertThat(cluster.pods()).hasSize(2);

        cluster.helm("upgrade", "nodeaddr", CHART, "--reset-then-reuse-values", IN_PLACE_OF_THE_CCM, "--wait");

        eventually(() -> assertThat(cluster.pods()).hasSize(1));
        assertThat(cluster.awaitReady(1).get(0).getMetadata().getName())
                .isNotEqualTo(before.getMetadata().getName());
        cluster.servesANewNode();
    }

    @Test
    void whatWasPublishedInstallsWithNoImageSetting(Cluster cluster) {
        Host host = cluster.bootWithoutImage();
        String registry = cluster.registry() + "/team";
        createSecret(cluster, Lab.conf(cluster.cloud()));

        cluster.lab().tool(Programs.ROOT.resolve(".ci/publish"), "--plain-http", registry);
        host.labelled("");
        cluster.helm(
                "install",
                "nodeaddr",
                "oci://" + registry + "/charts/nodeaddr",
                "--version=" + Cluster.VERSION,
                "--plain-http",
                OPENSTACK,
                IN_PLACE_OF_THE_CCM);

        Pod pod = cluster.awaitReady(1).get(0);
        assertThat(pod.getSpec().getContainers().get(0).getImage())
                .isEqualTo(registry + "/nodeaddr:" + Cluster.VERSION);
        cluster.awaitInitialised(host.machine());
    }

    private static void createSecret(Cluster cluster, String conf) {
        Path file = cluster.lab().scratch().write("cloud.conf", conf);
        cluster.kubectl("create", "secret", "generic", "cloud-config", "--from-file=cloud.conf=" + file);
    }

    /** A pod on the host's network has its node's hostname, with which its identity begins. */
    private static Host leaderAmong(List<Host> hosts, Cluster cluster) {
        String holder = cluster.kubectl("get", "lease", "nodeaddr", "--output=jsonpath={.spec.holderIdentity}");
        return hosts.stream()
                .filter(host -> holder.startsWith(host.name() + "_"))
                .findFirst()
                .orElseThrow(() -> new AssertionError("the Lease is held by " + holder));
    }

    private static void awaitACrash(Cluster cluster) {
        eventually(() -> assertThat(cluster.pods())
                .flatMap(pod -> pod.getStatus().getContainerStatuses())
                .anyMatch(container -> container.getRestartCount() > 0));
    }
}
