package io.nodeaddr.azure;

import com.google.common.base.Ascii;
import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.CloudConfig;
import io.nodeaddr.cloud.config.Variables;
import io.nodeaddr.cloud.http.SystemRoots;
import io.nodeaddr.cloud.http.Tls;
import io.nodeaddr.cloud.http.Transport;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Setting;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;

/** The keys of azure.json that concern Nodes. */
record AzureConfig(
        ClusterScope cluster,
        ListScope networks,
        CloudChoice cloud,
        Credential credential,
        Transport transport,
        AzureTraits traits)
        implements CloudConfig {
    private static final List<String> VM_TYPES = List.of("vmss", "standard", "vmssflex");

    static AzureConfig read(ConfFile file, Environment environment, Duration timeout) {
        Variables variables = new Variables(file, environment);
        AzureJson json = AzureJson.of(file);
        ClusterScope cluster = new ClusterScope(
                json.requiredName("subscriptionId"), json.requiredName("resourceGroup"), hasUniformSets(json, file));
        Tls tls = Tls.trusting(variables.systemRoots());
        AzureConfig config = new AzureConfig(
                cluster,
                new ListScope(
                        json.name("networkResourceSubscriptionID").orElse(cluster.subscription()),
                        json.name("vnetResourceGroup").orElse(cluster.group()),
                        ""),
                CloudChoice.read(json, variables),
                Credential.read(json, variables),
                new Transport(timeout, tls, variables.httpsProxy(), SystemRoots.FIX),
                AzureTraits.read(json));
        json.warnOfTypos();
        return config;
    }

    @Override
    public Optional<Setting<List<IpFamily>>> families() {
        return Optional.empty();
    }

    @Override
    public Cloud connect(CloudCalls calls, String nameTag) {
        return new AzureCloud(this, nameTag, calls, InstantSource.system());
    }

    private static boolean hasUniformSets(AzureJson json, ConfFile file) {
        Optional<Setting<String>> type = json.plain("vmType");
        int index = type.map(given -> VM_TYPES.indexOf(Ascii.toLowerCase(given.value())))
                .orElse(0);
        if (index < 0) {
            file.warn(
                    type.orElseThrow().origin(),
                    "vmType is not one of %s, so it is taken as vmss.".formatted(Text.list(VM_TYPES)));
        }
        return index <= 0;
    }
}
