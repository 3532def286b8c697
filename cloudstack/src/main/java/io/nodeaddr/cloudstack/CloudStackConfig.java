package io.nodeaddr.cloudstack;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.CloudConfig;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.config.Networking;
import io.nodeaddr.core.config.Section;
import io.nodeaddr.core.model.CloudTraits;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The CCM's cloud-config.
 *
 * @param project a UUID, a name, or -1 for all projects
 * @param region only a label
 */
record CloudStackConfig(Connection connection, Optional<String> project, Optional<String> region)
        implements CloudConfig {
    static CloudStackConfig read(ConfFile file, Environment environment, Duration timeout) {
        file.subsections(Networking.SECTION).stream()
                .map(Section::origin)
                .filter(header -> header.file().equals(file.name()))
                .forEach(
                        header -> file.warn(
                                header,
                                "CloudStack's CCM refuses to start with a [Networking] section. If it reads this file too, move the section to a file of its own, and name that with --networking-config."));
        Section global = file.section("Global");
        global.ignore("zone");
        global.warnOfUnknownKeys();
        return new CloudStackConfig(
                Connection.read(file, global, environment, timeout),
                global.string("project-id").map(Setting::value),
                global.string("region").map(Setting::value));
    }

    /** The CCM publishes no IPv6 address, and a Node must not gain one when it changes over. */
    @Override
    public Optional<Setting<List<IpFamily>>> families() {
        return Optional.of(new Setting<>(List.of(IpFamily.IPV4), Origin.of("the default on CloudStack")));
    }

    /** The CCM knows only the first NIC's own IPv4 address. */
    @Override
    public CloudTraits traits() {
        return new CloudTraits() {
            @Override
            public boolean isKnownToCcm(Nic nic, Nic.Address address) {
                return nic.position() == 0
                        && address.mark() == Nic.Mark.PRIMARY
                        && address.ip().family() == IpFamily.IPV4;
            }
        };
    }

    @Override
    public Cloud connect(CloudCalls calls, String nameTag) {
        return new CloudStackCloud(this, nameTag, calls);
    }
}
