package io.nodeaddr.cloudstack;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.http.Http;
import io.nodeaddr.cloud.lookup.ListOrGet;
import io.nodeaddr.cloud.lookup.ReplacedInstances;
import io.nodeaddr.cloud.lookup.Search;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Network;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;

/** What one API key sees of a CloudStack. */
final class CloudStackCloud implements Cloud {
    private final CloudStackConfig config;
    private final Http http;
    private final Inventory inventory;

    CloudStackCloud(CloudStackConfig config, String nameTag, CloudCalls calls) {
        this.config = config;
        this.http = new Http(config.connection().transport());
        this.inventory = new Inventory(new Client(config.connection(), http, calls), config.project(), nameTag);
    }

    @Override
    public void find(Set<NodeIdentity> nodes, BiConsumer<NodeIdentity, Lookup> answer) {
        ReplacedInstances.find(
                nodes, answer, providerId -> !providerId.equals(NodeIdentity.SHARED_PROVIDER_ID), this::search);
    }

    private void search(Set<NodeIdentity> nodes, BiConsumer<NodeIdentity, Lookup> answer) {
        Search.run(nodes, answer, ListOrGet.parallelism(nodes.size()), search -> {
            inventory.projectId(); // so that a name that cannot be resolved is tried once, and not by each step
            ListOrGet.run(
                    search, nodes, new VmSource(search, inventory, new InstanceMapper(inventory, config.region())));
        });
    }

    /** There is no login, so any call proves the keys. */
    @Override
    public String logIn() {
        inventory.checkAccess(Command.VMS);
        return "the API key at %s, for the VMs %s"
                .formatted(config.connection().url().getAuthority(), inventory.where());
    }

    @Override
    public List<Permission> checkPermissions() {
        return List.of(tried(Command.VMS, true), tried(Command.PUBLIC_ADDRESSES, true), tried(Command.NETWORKS, false));
    }

    private Permission tried(Command command, boolean required) {
        return Permission.tried(command.toString(), required, () -> inventory.checkAccess(command));
    }

    @Override
    public List<Network> networks() {
        return inventory.networks();
    }

    @Override
    public void expireCaches() {
        inventory.forgetProjectId();
    }

    @Override
    public void close() {
        http.close();
    }
}
