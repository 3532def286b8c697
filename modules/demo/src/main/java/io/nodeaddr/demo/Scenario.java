package io.nodeaddr.demo;

import io.nodeaddr.controller.kube.NodeView;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Machine.Port;
import io.nodeaddr.testkit.Machine.Role;
import io.nodeaddr.testkit.azure.FakeAzure;
import io.nodeaddr.testkit.cloudstack.FakeCloudStack;
import io.nodeaddr.testkit.ec2.FakeEc2;
import io.nodeaddr.testkit.gce.FakeGce;
import io.nodeaddr.testkit.openstack.FakeOpenStack;
import io.nodeaddr.testkit.vsphere.FakeVsphere;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A small cluster with one cloud's typical trouble, as the upstream controller leaves it. */
record Scenario(FakeCloud cloud, String trouble, List<NodeView> nodes) implements AutoCloseable {
    static final String SETTINGS = "[Networking]\ninternal-network-name = k8s\n";

    static Scenario start(String provider) {
        return switch (provider) {
            case "openstack" ->
                with(
                        new FakeOpenStack(),
                        Upstream.EVERY_ADDRESS,
                        "Node egress has an egress address on its port.",
                        Machine.named(
                                "egress",
                                Port.on("k8s", "172.16.10.50", "172.16.10.9")
                                        .withPublic("172.16.10.9", "10.13.250.9")));
            case "aws" ->
                with(
                        new FakeEc2(),
                        Upstream.EVERY_ADDRESS,
                        "Node pods has pod addresses on its first ENI, and an ENI that the VPC CNI attached.",
                        Machine.named(
                                "pods",
                                Port.on("k8s", "172.16.10.50", "172.16.10.9", "172.16.10.17"),
                                Port.on("k8s", "172.16.10.4", "172.16.10.23").as(Role.POD)));
            case "gce" ->
                with(
                        new FakeGce(),
                        Upstream.EVERY_ADDRESS,
                        "The cluster's network is on nic1, and Node pods has an alias range there.",
                        Machine.named(
                                "pods",
                                Port.on("deploy", "192.168.10.50"),
                                Port.on("k8s", "172.16.10.50").routing("10.244.3.0/24")));
            case "azure" ->
                with(
                        new FakeAzure(),
                        Upstream.FIRST_ADDRESS,
                        "Azure's controller publishes the first NIC, and Node pods has Azure CNI's addresses on the second.",
                        Machine.named(
                                "pods",
                                Port.on("deploy", "192.168.10.50"),
                                Port.on("k8s", "172.16.10.50", "172.16.10.9", "172.16.10.17")));
            case "cloudstack" ->
                with(
                        new FakeCloudStack(),
                        Upstream.FIRST_ADDRESS,
                        "The CCM publishes the first NIC, and Node ingress has static NAT to a secondary address.",
                        Machine.named(
                                "ingress",
                                Port.on("k8s", "172.16.10.50", "172.16.10.9")
                                        .withPublic("172.16.10.9", "10.13.250.9")));
            case "vsphere" ->
                with(
                        new FakeVsphere(),
                        Upstream.FIRST_ADDRESS_TWICE,
                        "The CCM publishes the guest's first address twice, and Node vip reports kube-vip's address before its own.",
                        Machine.named(
                                "vip",
                                Port.on("deploy", "192.168.10.50"),
                                Port.on("k8s", "172.16.10.9/32", "172.16.10.50/24")));
            default -> throw new IllegalArgumentException("no scenario for " + provider);
        };
    }

    private static Scenario with(FakeCloud cloud, Upstream upstream, String trouble, Machine troubled) {
        return new Scenario(
                cloud,
                trouble,
                List.of(
                        running(cloud, upstream, twoNics("ctl03", "192.168.10.94", "172.16.10.112", "10.13.250.32")),
                        running(cloud, upstream, twoNics("cmp1", "192.168.10.102", "172.16.10.95", "10.13.250.26")),
                        running(cloud, upstream, troubled),
                        joining(cloud, twoNics("new", "192.168.10.103", "172.16.10.96", "10.13.250.27")),
                        running(cloud, upstream, Machine.named("legacy", Port.on("deploy", "192.168.10.92")))));
    }

    private static Machine twoNics(String name, String deploy, String k8s, String floating) {
        return Machine.named(name, Port.on("deploy", deploy).withPublic(floating), Port.on("k8s", k8s));
    }

    private static NodeView running(FakeCloud cloud, Upstream upstream, Machine machine) {
        return node(
                new NodeIdentity(machine.name(), cloud.providerId(cloud.add(machine)), ""),
                new ArrayList<>(upstream.addressesOf(machine)),
                false);
    }

    private static NodeView joining(FakeCloud cloud, Machine machine) {
        return node(new NodeIdentity(cloud.nodeName(cloud.add(machine)), "", ""), new ArrayList<>(), true);
    }

    private static NodeView node(NodeIdentity identity, List<NodeAddress> addresses, boolean tainted) {
        addresses.add(NodeAddress.of(AddressType.HOSTNAME, identity.name()));
        NodeState state = new NodeState(identity, addresses, Map.of(), Map.of(), tainted, false);
        return new NodeView(identity.name(), "1", state, List.of(), Map.of(), 0, List.of(), Map.of(), false);
    }

    @Override
    public void close() {
        cloud.close();
    }
}
