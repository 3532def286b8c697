package io.nodeaddr.e2e.pods;

import static io.nodeaddr.e2e.rig.Nodes.addresses;
import static io.nodeaddr.e2e.rig.Wait.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.e2e.rig.Cluster;
import io.nodeaddr.e2e.rig.ClusterExtension;
import io.nodeaddr.e2e.rig.Host;
import io.nodeaddr.e2e.rig.Lab;
import io.nodeaddr.e2e.rig.Programs;
import io.nodeaddr.e2e.rig.Scratch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The shipped manifest, unchanged, with its files where the manual puts them. */
@ExtendWith(ClusterExtension.class)
class StaticPodIT {
    private static final String FILES = "/etc/kubernetes/nodeaddr/";

    @Test
    void initialisesItsOwnNodeAndFollowsAnEditOfCloudConf(Cluster cluster) {
        Lab lab = cluster.lab();
        Host host = cluster.boot().labelled("");
        lab.apply(Scratch.read(Programs.ROOT.resolve("deploy/rbac/controller/rbac.yaml")));
        String kubeconfig =
                lab.plane().kubeconfig("static", Cluster.API_SERVER, lab.plane().staticPodUser());
        host.install(
                FILES + "kubeconfig",
                lab.tool(
                        Programs.path("kubectl"),
                        "config",
                        "view",
                        "--flatten",
                        "--kubeconfig=" + lab.scratch().write("kubeconfig", kubeconfig)));
        host.install(FILES + "cloud.conf", Lab.conf(cluster.cloud()));

        host.install(
                "/etc/kubernetes/manifests/nodeaddr.yaml",
                Scratch.read(Programs.ROOT.resolve("deploy/static-pod/nodeaddr.yaml")));

        cluster.awaitInitialised(host.machine());
        cluster.awaitReady(1);
        assertThat(cluster.exec("nodeaddr-" + host.name(), "explain", host.name()))
                .contains(host.address());

        host.install(FILES + "cloud.conf", Lab.conf(cluster.cloud()) + "\nother-networks = external\n");

        eventually(() -> assertThat(addresses(lab.nodes().get(host.name()), "ExternalIP"))
                .containsAll(host.machine().ports().get(0).addresses()));
    }
}
