package io.nodeaddr.gce;

import com.google.common.base.Suppliers;
import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.http.Http;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Network;
import io.nodeaddr.core.model.NodeIdentity;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** One Compute Engine project. */
final class GceCloud implements Cloud {
    /** Asking for an instance proves the token, the project, the zone and the permission, even if there is none. */
    private static final String CHECK_NAME = "nodeaddr-access-check";

    private final GceConfig config;
    private final Http http;
    private final ComputeApi api;
    private final Supplier<String> project;
    private final Supplier<String> zone;
    private final InstanceFinder finder;

    GceCloud(GceConfig config, String nameTag, CloudCalls calls, InstantSource clock) {
        this.config = config;
        this.http = new Http(config.transport());
        MetadataServer metadata = new MetadataServer(config.metadataServer(), http, calls, clock);
        this.api = new ComputeApi(config.endpoint(), config.credentials(), metadata, nameTag);
        this.project = Suppliers.memoize(() -> config.project().orElseGet(metadata::project));
        this.zone = Suppliers.memoize(() -> config.zone().orElseGet(metadata::zone));
        this.finder = new InstanceFinder(api, project, zone, config.multizone());
    }

    @Override
    public void find(Set<NodeIdentity> nodes, BiConsumer<NodeIdentity, Lookup> answer) {
        finder.find(nodes, answer);
    }

    @Override
    public String logIn() {
        tryGet();
        String area = config.multizone() ? "region " + Names.regionOf(zone.get()) : "zone " + zone.get();
        return "%s, project %s, %s".formatted(config.credentials().title(), project.get(), area);
    }

    @Override
    public List<Permission> checkPermissions() {
        Runnable tryList = () -> api.instances(project.get(), List.of(), 1, page -> false);
        List<Permission> tried = new ArrayList<>();
        tried.add(Permission.tried(Operation.GET_INSTANCE.permission(), true, this::tryGet));
        tried.add(Permission.tried(Operation.LIST_INSTANCES.permission(), true, tryList));
        tried.add(Permission.tried(Operation.LIST_NETWORKS.permission(), false, () -> api.networks(networkProject())));
        if (config.multizone()) {
            tried.add(Permission.tried(Operation.LIST_ZONES.permission(), false, () -> api.zones(project.get())));
        }
        return tried;
    }

    @Override
    public List<Network> networks() {
        return List.copyOf(new Networks().list(api, project.get(), networkProject()));
    }

    /** Nothing that can change is kept: each reply names its own networks. */
    @Override
    public void expireCaches() {}

    @Override
    public void close() {
        http.close();
    }

    private void tryGet() {
        api.instance(project.get(), new InstanceRef(zone.get(), CHECK_NAME));
    }

    private String networkProject() {
        return config.networkProject().orElseGet(project);
    }
}
