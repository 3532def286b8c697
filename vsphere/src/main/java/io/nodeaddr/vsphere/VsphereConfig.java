package io.nodeaddr.vsphere;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.CloudConfig;
import io.nodeaddr.core.model.CloudTraits;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Setting;
import io.nodeaddr.core.policy.Selectors;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;

record VsphereConfig(Settings settings) implements CloudConfig {
    /** If the vCenters differ, each VM's report carries the families of its own vCenter. */
    @Override
    public Optional<Setting<List<IpFamily>>> families() {
        Setting<List<IpFamily>> first = settings.vcenters().get(0).families();
        return Optional.of(first)
                .filter(shared -> settings.vcenters().stream()
                        .allMatch(each -> each.families().value().equals(shared.value())));
    }

    @Override
    public Selectors selectors() {
        return settings.selectors();
    }

    @Override
    public CloudTraits traits() {
        return new VsphereTraits(settings.nsxtLoadBalancer());
    }

    @Override
    public boolean provesAddresses() {
        return false;
    }

    @Override
    public boolean hasTags() {
        return false;
    }

    @Override
    public Cloud connect(CloudCalls calls, String nameTag) {
        return new VsphereCloud(settings, calls, InstantSource.system());
    }
}
