package io.nodeaddr.azure;

import io.nodeaddr.azure.ArmResource.ScaleSet;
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

/** One Azure subscription. */
final class AzureCloud implements Cloud {
    /** Asking for a VM proves the token, the subscription and the permission, even if there is none. */
    private static final String CHECK_NAME = "nodeaddr-access-check";

    private final AzureConfig config;
    private final Http http;
    private final Arm arm;
    private final InstanceFinder finder;

    AzureCloud(AzureConfig config, String nameTag, CloudCalls calls, InstantSource clock) {
        this.config = config;
        this.http = new Http(config.transport());
        this.arm = new Arm(
                new Session(config.cluster().subscription(), config.cloud(), config.credential(), http, calls, clock),
                nameTag);
        this.finder = new InstanceFinder(arm, config.cluster());
    }

    @Override
    public void find(Set<NodeIdentity> nodes, BiConsumer<NodeIdentity, Lookup> answer) {
        finder.find(nodes, answer);
    }

    @Override
    public String logIn() {
        ClusterScope cluster = config.cluster();
        arm.vm(new ResourceId(cluster.subscription(), cluster.group(), List.of(CHECK_NAME)));
        return "%s, subscription %s, resource group %s"
                .formatted(config.credential().title(), cluster.subscription(), cluster.group());
    }

    @Override
    public List<Permission> checkPermissions() {
        ListScope group =
                new ListScope(config.cluster().subscription(), config.cluster().group(), "");
        List<Permission> tried =
                new ArrayList<>(tryLists(group, ResourceType.VMS, ResourceType.NICS, ResourceType.PUBLIC_IPS));
        if (config.cluster().hasUniformSets()) {
            List<ScaleSet> sets = new ArrayList<>();
            tried.add(Permission.tried(
                    ResourceType.SCALE_SETS.permission(), true, () -> sets.addAll(arm.uniformSets(group))));
            sets.stream()
                    .limit(1)
                    .forEach(set -> tried.addAll(tryLists(
                            set.scope(), ResourceType.SET_VMS, ResourceType.SET_NICS, ResourceType.SET_PUBLIC_IPS)));
        }
        tried.add(Permission.tried(ResourceType.NETWORKS.permission(), false, this::networks));
        return tried;
    }

    @Override
    public List<Network> networks() {
        return arm.subnets(config.networks()).stream()
                .map(InstanceMapper::network)
                .toList();
    }

    /** Nothing that can change is kept: each NIC names its own subnet. */
    @Override
    public void expireCaches() {}

    @Override
    public void close() {
        http.close();
    }

    private List<Permission> tryLists(ListScope scope, ResourceType vms, ResourceType nics, ResourceType publicIps) {
        return List.of(
                Permission.tried(vms.permission(), true, () -> arm.vms(scope, page -> false)),
                Permission.tried(nics.permission(), true, () -> arm.nics(scope, page -> false)),
                Permission.tried(publicIps.permission(), true, () -> arm.publicIps(scope, page -> false)));
    }
}
