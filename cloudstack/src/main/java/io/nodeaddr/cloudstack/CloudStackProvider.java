package io.nodeaddr.cloudstack;

import io.nodeaddr.cloud.CloudConfig;
import io.nodeaddr.cloud.CloudProvider;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.model.NodeIdentity;
import java.time.Duration;
import java.util.List;

/** Apache CloudStack. */
public final class CloudStackProvider implements CloudProvider {
    private static final List<String> OWN_KEYS = List.of("api-url", "api-key", "secret-key", "ssl-no-verify");

    private final Duration timeout;

    public CloudStackProvider() {
        this(Duration.ofMinutes(1));
    }

    /** The timeout covers one whole request. The CCM has no key for it. */
    CloudStackProvider(Duration timeout) {
        this.timeout = timeout;
    }

    @Override
    public String name() {
        return "cloudstack";
    }

    @Override
    public List<String> aliases() {
        return List.of("external-cloudstack");
    }

    @Override
    public boolean recognises(ConfFile file) {
        return OWN_KEYS.stream().anyMatch(key -> file.has("Global", key));
    }

    @Override
    public boolean needsFile() {
        return true;
    }

    @Override
    public boolean owns(String providerId) {
        return providerId.startsWith(ProviderIds.SCHEME)
                || providerId.startsWith(ProviderIds.CLUSTER_API_SCHEME)
                || ProviderIds.vmId(providerId).isPresent()
                || providerId.equals(NodeIdentity.SHARED_PROVIDER_ID);
    }

    @Override
    public CloudConfig read(ConfFile file, Environment environment) {
        return CloudStackConfig.read(file, environment, timeout);
    }
}
