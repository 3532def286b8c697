package io.nodeaddr.e2e.pods;

import static io.nodeaddr.e2e.rig.Nodes.UNINITIALIZED;
import static io.nodeaddr.e2e.rig.Nodes.internalIps;
import static io.nodeaddr.e2e.rig.Nodes.taints;
import static io.nodeaddr.e2e.rig.Wait.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.nodeaddr.e2e.rig.Cluster;
import io.nodeaddr.e2e.rig.ClusterExtension;
import io.nodeaddr.e2e.rig.Host;
import io.nodeaddr.e2e.rig.Lab;
import io.nodeaddr.e2e.rig.Nodes;
import io.nodeaddr.e2e.rig.Programs;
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

    private static final String RELEASE_0_1_0 = "1a8729ff709dff9e0ec6bb05269de1c116657886";

    @Test
    void twoReplicasInitialiseTheirOwnNodesAndOneTakesOverFromTheOther(Cluster cluster) {
        List<Host> hosts = List.of(cluster.boot(), cluster.boot());
        hosts.get(0).labelled("");
        hosts.get(1).labelled("true");
        createSecret(cluster, Lab.conf(cluster.cloud()));

        cluster.helm("install", "nodeaddr", CHART, OPENSTACK, IN_PLACE_OF_THE_CCM, SHARED_CLASSES_REQUIRED);

        cluster.awaitReady(2);
        hosts.forEach(host -> cluster.awaitInitialised(host.machine()));
        Host leader = leaderAmong(hosts, cluster);
        assertThat(cluster.exec("deploy/nodeaddr", "explain", leader.name())).contains(leader.address());

        leader.cutPower();

        cluster.servesANewNode();
        assertThat(leaderAmong(hosts, cluster)).isNotSameAs(leader);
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

    /** With one node for two replicas, which the strategy of 0.1.0's chart could never update. */
    @Test
    void anUpgradeFromTheReleasedChartReplacesThePod(Cluster cluster) {
        Host host = cluster.boot().labelled("");
        createSecret(cluster, Lab.conf(cluster.cloud()));
        cluster.helm(
                "install", "nodeaddr", releasedChart(cluster.lab()), OPENSTACK, "--set=image.tag=" + Cluster.VERSION);
        Pod before = cluster.awaitReady(1).get(0);
        cluster.awaitInitialised(host.machine());

        cluster.helm("upgrade", "nodeaddr", CHART, "--reuse-values", IN_PLACE_OF_THE_CCM);

        eventually(() -> assertThat(cluster.pods()).extracting(ChartIT::version).containsOnly(Cluster.VERSION));
        assertThat(version(before)).isEqualTo("0.1.0");
        cluster.awaitReady(1);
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

    private static String releasedChart(Lab lab) {
        String archive = lab.scratch().folder().resolve("released.tgz").toString();
        lab.tool(
                Programs.path("git"),
                "--git-dir=" + Programs.ROOT.resolve(".git"),
                "archive",
                "--prefix=nodeaddr/",
                "--output=" + archive,
                RELEASE_0_1_0 + ":deploy/helm/nodeaddr");
        return archive;
    }

    private static String version(Pod pod) {
        return pod.getMetadata().getLabels().get("app.kubernetes.io/version");
    }
}
