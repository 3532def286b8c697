package io.nodeaddr.app.config;

import io.nodeaddr.aws.AwsProvider;
import io.nodeaddr.azure.AzureProvider;
import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.CloudConfig;
import io.nodeaddr.cloud.CloudProvider;
import io.nodeaddr.cloudstack.CloudStackProvider;
import io.nodeaddr.core.Spelling;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.UserFacingException;
import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.config.Networking;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.policy.AddressPolicy;
import io.nodeaddr.gce.GceProvider;
import io.nodeaddr.metal.hostsfile.HostsProvider;
import io.nodeaddr.openstack.OpenStackProvider;
import io.nodeaddr.vsphere.VsphereProvider;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A cloud.conf that has been read whole. */
public record Configuration(
        CloudProvider provider,
        ConfFile file,
        Environment environment,
        CloudConfig cloud,
        AddressPolicy policy,
        String nameTag) {
    private static final String NAME_IT =
            "Name its file with --cloud-config or, for plan, explain and config check, its Secret with --cloud-config-secret.";

    /** A new cloud needs one more entry here. */
    private static final List<CloudProvider> PROVIDERS = List.of(
            new OpenStackProvider(),
            new AwsProvider(),
            new GceProvider(),
            new AzureProvider(),
            new CloudStackProvider(),
            new VsphereProvider(),
            new HostsProvider());

    /** Without a provider's name, the file's keys must tell which cloud it is for. */
    public static Configuration read(@Nullable String providerName, Optional<ConfFile> given, Environment environment) {
        return read(providerName, given, Optional.empty(), environment);
    }

    static Configuration read(
            @Nullable String providerName,
            Optional<ConfFile> given,
            Optional<ConfFile> networking,
            Environment environment) {
        CloudProvider provider = providerName == null ? infer(given) : named(providerName);
        if (given.isEmpty() && provider.needsFile()) {
            throw new UserFacingException(provider.name() + " needs " + provider.fileTitle() + ". " + NAME_IT);
        }
        ConfFile cloudConf = given.orElseGet(ConfFile::empty);
        if (cloudConf.isEmpty() && provider.needsFile()) {
            throw new ConfException(
                    new Origin(cloudConf.name(), 1),
                    "the file is empty. Give " + provider.fileTitle()
                            + ", and check that its Secret or ConfigMap has that key.");
        }
        ConfFile file = networking
                .map(own -> cloudConf.withSection(Networking.SECTION, own))
                .orElse(cloudConf);
        List<CloudProvider> fitting = recognising(file);
        if (fitting.size() == 1 && !fitting.contains(provider)) {
            throw new UserFacingException("%s has the keys of %s, and --cloud-provider is %s. Correct one of them."
                    .formatted(file.name(), fitting.get(0).name(), provider.name()));
        }
        CloudConfig cloud = provider.read(provider.readsOtherSyntax() ? file : file.requireGcfg(), environment);
        return new Configuration(provider, file, environment, cloud, cloud.policy(file), "");
    }

    public Cloud connect(CloudCalls calls) {
        return cloud.connect(calls, nameTag);
    }

    Configuration withNodeLabels(Map<String, String> labels) {
        return new Configuration(provider, file, environment, cloud, policy.withNodeLabels(labels), nameTag);
    }

    Configuration withNameTag(String key) {
        if (key.isEmpty()) {
            return this;
        }
        if (!cloud.hasTags()) {
            throw new UserFacingException(
                    "--serving-cert-name-tag is not available on %s. Remove it, and name each Node after its instance."
                            .formatted(provider.name()));
        }
        return new Configuration(provider, file, environment, cloud, policy, key);
    }

    public static List<String> providerNames() {
        return PROVIDERS.stream().map(CloudProvider::name).toList();
    }

    /** The name of the cloud whose providerID this is. */
    public static Optional<String> cloudOf(String providerId) {
        return PROVIDERS.stream()
                .filter(provider -> !provider.name().equals(HostsProvider.NAME)
                        && !providerId.isEmpty()
                        && provider.owns(providerId))
                .map(CloudProvider::name)
                .findFirst();
    }

    public static CloudProvider named(String name) {
        return PROVIDERS.stream()
                .filter(provider ->
                        provider.name().equals(name) || provider.aliases().contains(name))
                .findFirst()
                .orElseThrow(() -> new UserFacingException("--cloud-provider cannot be %s. Use one of: %s.%s"
                        .formatted(
                                Text.quote(name),
                                Text.list(providerNames()),
                                Spelling.suggestion(name, providerNames()))));
    }

    private static CloudProvider infer(Optional<ConfFile> file) {
        if (file.isEmpty()) {
            throw new UserFacingException(
                    "no cloud.conf is given. " + NAME_IT + " For a cloud that needs none, give --cloud-provider.");
        }
        if (file.get().isEmpty()) {
            throw new UserFacingException(
                    "%s is empty. Check the path, or give --cloud-provider for a cloud that needs no cloud.conf."
                            .formatted(file.get().name()));
        }
        List<CloudProvider> fitting = recognising(file.get());
        if (fitting.size() != 1) {
            file.get().requireGcfg();
            throw new UserFacingException(
                    "the keys of %s do not tell which cloud it is for. Give --cloud-provider, one of: %s."
                            .formatted(file.get().name(), Text.list(providerNames())));
        }
        return fitting.get(0);
    }

    private static List<CloudProvider> recognising(ConfFile file) {
        return PROVIDERS.stream().filter(provider -> provider.recognises(file)).toList();
    }
}
