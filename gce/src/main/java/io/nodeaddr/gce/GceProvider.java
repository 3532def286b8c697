package io.nodeaddr.gce;

import io.nodeaddr.cloud.CloudConfig;
import io.nodeaddr.cloud.CloudProvider;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Google Compute Engine. */
public final class GceProvider implements CloudProvider {
    private static final List<String> OWN_KEYS = List.of(
            "local-zone",
            "multizone",
            "regional",
            "stack-type",
            "token-url",
            "api-endpoint",
            "network-name",
            "network-project-id",
            "subnetwork-name",
            "node-tags",
            "node-instance-prefix");

    private final Duration timeout;

    public GceProvider() {
        this(Duration.ofSeconds(30));
    }

    /** The timeout covers one whole request. The CCM has no key for it. */
    GceProvider(Duration timeout) {
        this.timeout = timeout;
    }

    @Override
    public String name() {
        return "gce";
    }

    @Override
    public boolean recognises(ConfFile file) {
        // CloudStack has project-id too, and people write it in OpenStack files, where tenant-id is meant.
        boolean foreign =
                Stream.of("api-url", "auth-url", "use-clouds").anyMatch(key -> file.has(GceConfig.SECTION, key));
        return (file.has(GceConfig.SECTION, "project-id") && !foreign)
                || OWN_KEYS.stream().anyMatch(key -> file.has(GceConfig.SECTION, key));
    }

    @Override
    public boolean needsFile() {
        return false;
    }

    @Override
    public boolean owns(String providerId) {
        return providerId.startsWith(InstanceRef.SCHEME);
    }

    @Override
    public CloudConfig read(ConfFile file, Environment environment) {
        return GceConfig.read(file, environment, timeout);
    }
}
