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
    private static final String TRIAL_NAME = "nodeaddr-access-check";

    private final AzureConfig config;
    private final Http http;
    private final Arm arm;
    private final InstanceFinder finder;

    AzureCloud(AzureConfig config, String nameTag, CloudCalls calls, InstantSource clock) {
        this.config = config;
        this.http = new Http(config.transport());
        this.arm = new Arm(
                new Session(config.site().subscription(), config.cloud(), config.credential(), http, calls, clock),
                nameTag);
        this.finder = new InstanceFinder(arm, config.site());
    }

    @Override
    public void find(Set<NodeIdentity> nodes, BiConsumer<NodeIdentity, Lookup> answer) {
        finder.find(nodes, answer);
    }

    @Override
    public String logIn() {
        Site site = config.site();
        arm.vm(new Ref(site.subscription(), site.group(), List.of(TRIAL_NAME)));
        return "%s, subscription %s, resource group %s"
                .formatted(config.credential().title(), site.subscription(), site.group());
    }

    @Override
    public List<Permission> checkPermissions() {
        ListScope group =
                new ListScope(config.site().subscription(), config.site().group(), "");
        List<Permission> tried = new ArrayList<>(tryLists(group, Resource.VMS, Resource.NICS, Resource.PUBLIC_IPS));
        if (config.site().hasUniformSets()) {
            List<ScaleSet> sets = new ArrayList<>();
            tried.add(Permission.tried(
                    Resource.SCALE_SETS.permission(), true, () -> sets.addAll(arm.uniformSets(group))));
            sets.stream()
                    .limit(1)
                    .forEach(set -> tried.addAll(
                            tryLists(set.home(), Resource.SET_VMS, Resource.SET_NICS, Resource.SET_PUBLIC_IPS)));
        }
        tried.add(Permission.tried(Resource.NETWORKS.permission(), false, this::networks));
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

    private List<Permission> tryLists(ListScope home, Resource vms, Resource nics, Resource publicIps) {
        return List.of(
                Permission.tried(vms.permission(), true, () -> arm.vms(home, page -> false)),
                Permission.tried(nics.permission(), true, () -> arm.nics(home, page -> false)),
                Permission.tried(publicIps.permission(), true, () -> arm.publicIps(home, page -> false)));
    }
}
