package io.nodeaddr.azure;

import io.nodeaddr.cloud.CloudConfig;
import io.nodeaddr.cloud.CloudProvider;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;

/** Microsoft Azure. */
public final class AzureProvider implements CloudProvider {
    private static final Pattern OWN_KEY =
            Pattern.compile("(?i)\\b(subscriptionId|resourceGroup|aadClientId)[\"']?\\s*:");

    private final Duration timeout;

    public AzureProvider() {
        this(Duration.ofSeconds(60));
    }

    /** The timeout covers one whole request. The CCM has no key for it. */
    AzureProvider(Duration timeout) {
        this.timeout = timeout;
    }

    @Override
    public String name() {
        return "azure";
    }

    @Override
    public boolean readsOtherSyntax() {
        return true;
    }

    @Override
    public boolean recognises(ConfFile file) {
        return file.otherText().filter(OWN_KEY.asPredicate()).isPresent();
    }

    @Override
    public boolean needsFile() {
        return true;
    }

    @Override
    public boolean owns(String providerId) {
        return providerId.startsWith(ResourceId.SCHEME);
    }

    @Override
    public Map<String, String> ignoreLabels() {
        return Map.of("kubernetes.azure.com/managed", "false");
    }

    @Override
    public CloudConfig read(ConfFile file, Environment environment) {
        return AzureConfig.read(file, environment, timeout);
    }
}
