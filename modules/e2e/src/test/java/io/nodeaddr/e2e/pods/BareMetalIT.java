package io.nodeaddr.e2e.pods;

import static io.nodeaddr.e2e.rig.Wait.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.e2e.rig.Child;
import io.nodeaddr.e2e.rig.Cluster;
import io.nodeaddr.e2e.rig.ClusterExtension;
import io.nodeaddr.e2e.rig.KubeadmNode;
import io.nodeaddr.e2e.rig.Lab;
import io.nodeaddr.e2e.rig.NetworkNamespace;
import io.nodeaddr.e2e.rig.Nodes;
import io.nodeaddr.e2e.rig.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Hosts with no cloud API, with a real keepalived, DHCP server, systemd and kubelet. */
@ExtendWith(ClusterExtension.class)
class BareMetalIT {
    @Test
    void neitherHostTakesTheVirtualIpThatKeepalivedMovesBetweenThem(Cluster cluster) {
        Lab lab = cluster.lab();
        lab.tool(Programs.path("sh"), "-ec", "ip link add vrrp up type bridge");
        NetworkNamespace first = twoNics(lab, "192.168.57.11");
        NetworkNamespace second = twoNics(lab, "192.168.57.12");
        Child master = keepalived(first, 200);
        awaitVirtualIp(first);
        keepalived(second, 100);

        assertThat(first.run("ip route get 192.168.57.10")).contains("local");
        assertThat(List.of(nodeIp(first), nodeIp(second))).containsExactly("192.168.57.11", "192.168.57.12");

        master.terminate();
        awaitVirtualIp(second);

        assertThat(List.of(nodeIp(first), nodeIp(second))).containsExactly("192.168.57.11", "192.168.57.12");
        assertThat(second.run(NetworkNamespace.NODEADDR + " host explain --near=192.168.57.10"))
                .containsPattern("192.168.57.10 +dropped .* is not a virtual IP");
    }

    @Test
    void aKubeletWaitsForALateLeaseAndIsReachedThereWithACertificateFromTheHostsFile(Cluster cluster)
            throws IOException {
        Lab lab = cluster.lab();
        lab.tool(Programs.path("sh"), "-ec", "ip link add lan up type bridge; ip address add 192.168.56.1/24 dev lan");
        KubeadmNode node = new KubeadmNode(
                lab, "metal-1", "10.0.2.15", cluster.offerApiServerOn("192.168.56.1"), "serverTLSBootstrap: true\n");
        node.network().plug("eth1", "lan");
        Path apply =
                lab.scratch().write("lease", "#!/bin/sh\n[ $1 != bound ] || ip address add $ip/$mask dev $interface\n");
        assertThat(apply.toFile().setExecutable(true)).isTrue();
        node.network().start("exec busybox udhcpc -f -i eth1 -T 1 -A 1 -s " + apply);

        eventually(() -> assertThat(node.log()).contains("Waiting up to 1m"));
        assertThat(lab.admin().nodes().list().getItems()).isEmpty();
        lab.startTool(
                Programs.path("dnsmasq"),
                "--no-daemon",
                "--conf-file=/dev/null",
                "--port=0",
                "--no-ping",
                "--leasefile-ro",
                "--interface=lan",
                "--bind-interfaces",
                "--dhcp-range=192.168.56.11,192.168.56.11");

        eventually(() -> assertThat(lab.admin().nodes().list().getItems())
                .flatMap(Nodes::internalIps)
                .containsExactly("192.168.56.11"));

        // With no CNI a kubelet never reports Ready, and doctor asks only those that do.
        node.installCni();
        String doctor = lab.kubeconfigFlag(lab.accounts().withRoles("doctor"));
        eventually(() -> assertThat(lab.nodeaddr("doctor", doctor).exitsWith(2).out())
                .contains("kubelet-certificate", "has no serving certificate"));

        cluster.signServingCertificates();
        Path hosts = lab.scratch().write("hosts", "10.0.2.15 metal-1 metal-2\n192.168.56.11 metal-1\n");
        lab.run(List.of(
                "run",
                "--cloud-provider=hosts",
                "--cloud-config=" + hosts,
                "--approve-serving-certs",
                lab.kubeconfigFlag(lab.accounts().withRoles("controller", "approver"))));

        // Until its request is approved and signed, the kubelet has no certificate to answer with.
        eventually(() -> assertThat(cluster.kubectl("get", "--raw=/api/v1/nodes/metal-1/proxy/healthz"))
                .isEqualTo("ok"));
        assertThat(lab.nodes().get("metal-1").getSpec().getProviderID()).isNull();
        assertThat(lab.nodeaddr("doctor", doctor).exitsWith(0).out()).contains("10 of 10 checks");
    }

    /** Every host has the same NAT address on its first NIC, as under Vagrant. */
    private static NetworkNamespace twoNics(Lab lab, String address) {
        NetworkNamespace host = NetworkNamespace.empty(lab);
        host.run(
                "ip link add eth0 up type veth peer name nat; ip link set nat up; ip address add 10.0.2.15/24 dev eth0; ip route add default via 10.0.2.2");
        host.plug("eth1", "vrrp");
        host.run("ip address add " + address + "/24 dev eth1");
        return host;
    }

    private static Child keepalived(NetworkNamespace host, int priority) {
        Path config = host.lab().scratch().write("keepalived.conf", """
                vrrp_instance api {
                  interface eth1
                  virtual_router_id 51
                  priority %d
                  virtual_ipaddress {
                    192.168.57.10/24
                  }
                }
                """.formatted(priority));
        return host.start(
                "exec keepalived --dont-fork --log-console --no-syslog --vrrp -f %s --pid=%1$s.pid --vrrp_pid=%1$s.vrrp"
                        .formatted(config));
    }

    private static void awaitVirtualIp(NetworkNamespace host) {
        eventually(() -> assertThat(host.run("ip address show eth1")).contains("192.168.57.10"));
    }

    private static String nodeIp(NetworkNamespace host) {
        return host.run(NetworkNamespace.NODEADDR + " host node-ip --near=https://192.168.57.10:6443");
    }
}
