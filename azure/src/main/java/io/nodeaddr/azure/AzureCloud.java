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
import java.util.function.Supplier;

/** One Azure subscription. */
final class AzureCloud implements Cloud {
    /** Asking for a VM proves the token, the subscription and the permission, even if there is none. */
    private static final String CHECK_NAME = "nodeaddr-access-check";

    private final AzureConfig config;
    private final Http http;
    private final Supplier<Arm> newArm;
    private final InstanceFinder finder;

    AzureCloud(AzureConfig config, String nameTag, CloudCalls calls, InstantSource clock) {
        this.config = config;
        this.http = new Http(config.transport());
        Session session =
                new Session(config.cluster().subscription(), config.cloud(), config.credential(), http, calls, clock);
        ComputerNames computerNames = new ComputerNames(clock);
        this.newArm = () -> new Arm(session, nameTag, computerNames, new ArmRateLimiter());
        this.finder = new InstanceFinder(newArm, config.cluster());
    }

    @Override
    public void find(Set<NodeIdentity> nodes, BiConsumer<NodeIdentity, Lookup> answer) {
        finder.find(nodes, answer);
    }

    @Override
    public String logIn() {
        ClusterScope cluster = config.cluster();
        newArm.get().vm(new ResourceId(cluster.subscription(), cluster.group(), List.of(CHECK_NAME)));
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
                    ResourceType.SCALE_SETS.permission(),
                    true,
                    () -> sets.addAll(newArm.get().uniformSets(group))));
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
        return newArm.get().subnets(config.networks()).stream()
                .map(InstanceMapper::network)
                .toList();
    }

    /** Each NIC names its own subnet, and {@link ComputerNames} is renewed by the sweep's own list. */
    @Override
    public void expireCaches() {}

    @Override
    public void close() {
        http.close();
    }

    private List<Permission> tryLists(ListScope scope, ResourceType vms, ResourceType nics, ResourceType publicIps) {
        return List.of(
                Permission.tried(vms.permission(), true, () -> newArm.get().vms(scope, page -> false)),
                Permission.tried(nics.permission(), true, () -> newArm.get().nics(scope, page -> false)),
                Permission.tried(
                        publicIps.permission(), true, () -> newArm.get().publicIps(scope, page -> false)));
    }
}
