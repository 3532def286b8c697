package io.nodeaddr.metal.hostsfile;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Network;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;

/** Answers from the file as it was read. A changed file is reloaded as a cloud.conf is. */
record HostsCloud(HostsFile hosts) implements Cloud {
    @Override
    public void find(Set<NodeIdentity> nodes, BiConsumer<NodeIdentity, Lookup> answer) {
        nodes.forEach(node -> answer.accept(node, hosts.lookUp(node.name())));
    }

    @Override
    public String logIn() {
        return "none is needed for a hosts file, which has " + Text.count(hosts.size(), "line");
    }

    @Override
    public List<Permission> checkPermissions() {
        return List.of();
    }

    @Override
    public List<Network> networks() {
        return List.of();
    }

    @Override
    public void expireCaches() {}

    @Override
    public void close() {}
}
