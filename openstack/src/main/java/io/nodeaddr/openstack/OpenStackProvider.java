package io.nodeaddr.openstack;

import io.nodeaddr.cloud.CloudConfig;
import io.nodeaddr.cloud.CloudProvider;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.List;

/** OpenStack, through Keystone v3, Nova and Neutron. */
public final class OpenStackProvider implements CloudProvider {
    private static final List<String> OWN_KEYS = List.of(
            "auth-url", "use-clouds", "clouds-file", "cloud", "tenant-id", "tenant-name", "application-credential-id");

    @Override
    public String name() {
        return "openstack";
    }

    @Override
    public boolean recognises(ConfFile file) {
        return OWN_KEYS.stream().anyMatch(key -> file.has("Global", key));
    }

    @Override
    public boolean needsFile() {
        return true;
    }

    /** As upstream, a providerID without a scheme counts, except the one that CloudStack's CCM used to write. */
    @Override
    public boolean owns(String providerId) {
        return providerId.startsWith(ProviderIds.SCHEME)
                || !(providerId.contains("://") || providerId.equals(NodeIdentity.SHARED_PROVIDER_ID));
    }

    @Override
    public CloudConfig read(ConfFile file, Environment environment) {
        return OpenStackConfig.read(file, environment);
    }
}
