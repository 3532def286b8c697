package io.nodeaddr.controller.fake;

import com.google.common.collect.Lists;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeState;
import java.util.List;

/** A CCM's node controller. It publishes every NIC, with network {@code b} first. */
public final class FakeCcm {
    public static final String MANAGER = "cloud-controller-manager";

    /** Whether the fence is in force. */
    public boolean fenced;

    private final FakeCluster cluster;
    private final Machines cloud;

    FakeCcm(FakeCluster cluster, Machines cloud) {
        this.cluster = cluster;
        this.cloud = cloud;
    }

    /** As upstream does: the taint goes first, and the addresses follow. */
    public void initialise(String name) {
        untaint(name);
        writeAddresses(name);
    }

    public void untaint(String name) {
        NodeState node = cluster.nodes.get(name).state();
        if (node.uninitialized() && cloud.lookUp(node.identity()) instanceof Lookup.Found found) {
            cluster.initialise(name, MANAGER, found.instance().providerId());
        }
    }

    /** One pass over an initialised Node. */
    public void writeAddresses(String name) {
        NodeState node = cluster.nodes.get(name).state();
        boolean refused = fenced && node.hasManagedLabel() && !node.isIgnored();
        if (!refused && !node.uninitialized() && cloud.lookUp(node.identity()) instanceof Lookup.Found found) {
            List<NodeAddress> addresses = Lists.reverse(found.instance().nics()).stream()
                    .map(nic -> NodeAddress.of(
                            AddressType.INTERNAL_IP, nic.addresses().get(0).ip().toString()))
                    .toList();
            cluster.overwrite(name, MANAGER, addresses);
        }
    }
}
