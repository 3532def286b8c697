package io.nodeaddr.vsphere;

import io.nodeaddr.cloud.CloudConfig;
import io.nodeaddr.cloud.CloudProvider;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** VMware vSphere, through one or more vCenters. */
public final class VsphereProvider implements CloudProvider {
    private static final List<String> OWN_KEYS =
            List.of("datacenters", "insecure-flag", "thumbprint", "secrets-directory", "server");
    private static final Pattern OWN_YAML = Pattern.compile("(?m)^\"?(vcenter|global)\"? *:|\"vcenter\" *:");

    private final Duration timeout;

    public VsphereProvider() {
        this(Duration.ofSeconds(30));
    }

    /** The timeout covers one whole request. The CCM has no key for it. */
    VsphereProvider(Duration timeout) {
        this.timeout = timeout;
    }

    @Override
    public String name() {
        return "vsphere";
    }

    @Override
    public boolean readsOtherSyntax() {
        return true;
    }

    @Override
    public boolean recognises(ConfFile file) {
        return file.hasSection("VirtualCenter")
                || OWN_KEYS.stream().anyMatch(key -> file.has("Global", key))
                || file.otherText().filter(OWN_YAML.asPredicate()).isPresent();
    }

    @Override
    public boolean needsFile() {
        return true;
    }

    @Override
    public boolean owns(String providerId) {
        return providerId.startsWith(ProviderIds.SCHEME)
                || ProviderIds.uuid(providerId).isPresent();
    }

    @Override
    public CloudConfig read(ConfFile file, Environment environment) {
        return new VsphereConfig(Settings.read(file, environment, timeout));
    }
}
