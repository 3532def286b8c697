package io.nodeaddr.app.config;

import io.nodeaddr.core.cloud.Cloud;
import io.nodeaddr.core.cloud.CloudCalls;
import io.nodeaddr.core.cloud.CloudConfig;
import io.nodeaddr.core.cloud.CloudTraits;
import io.nodeaddr.core.cloud.Steps;
import io.nodeaddr.core.conf.Setting;
import io.nodeaddr.core.net.IpFamily;
import java.util.List;
import java.util.Optional;

/** A cloud's settings, and the key that --serving-cert-name-tag gives. */
record NameTagged(CloudConfig.WithTags cloud, String key) implements CloudConfig {
    @Override
    public Optional<Setting<List<IpFamily>>> families() {
        return cloud.families();
    }

    @Override
    public Steps steps() {
        return cloud.steps();
    }

    @Override
    public CloudTraits traits() {
        return cloud.traits();
    }

    @Override
    public boolean provesAddresses() {
        return cloud.provesAddresses();
    }

    @Override
    public Cloud connect(CloudCalls calls) {
        return cloud.connect(calls, key);
    }
}
