package io.nodeaddr.openstack;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.CloudConfig;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.EffectiveSetting;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;

/** All that is needed to reach one OpenStack project. */
record OpenStackConfig(Connection connection, ProviderIds providerIds, OpenStackTraits traits) implements CloudConfig {
    private static final String REGIONAL = "OS_CCM_REGIONAL";

    static OpenStackConfig read(ConfFile file, Environment environment) {
        Connection connection = Connection.read(file, environment);
        SharedKeys.check(file);
        Optional<String> regional = environment.variable(REGIONAL);
        regional.ifPresent(text -> file.note(new EffectiveSetting("environment", REGIONAL, text, Origin.of(REGIONAL))));
        return new OpenStackConfig(
                connection,
                new ProviderIds(connection.region(), regional.equals(Optional.of("true"))),
                OpenStackTraits.read(file));
    }

    @Override
    public Optional<Setting<List<IpFamily>>> families() {
        return Optional.empty();
    }

    @Override
    public Cloud connect(CloudCalls calls, String nameTag) {
        return new OpenStackCloud(this, nameTag, calls, InstantSource.system());
    }
}
