package io.nodeaddr.gce;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.CloudConfig;
import io.nodeaddr.cloud.config.Variables;
import io.nodeaddr.cloud.http.SystemRoots;
import io.nodeaddr.cloud.http.Tls;
import io.nodeaddr.cloud.http.Transport;
import io.nodeaddr.cloud.http.Urls;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.EffectiveSetting;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.config.Section;
import io.nodeaddr.core.model.CloudTraits;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import java.net.URI;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The keys of gce.conf that concern Nodes.
 *
 * @param project empty if it is to come from the metadata server, and likewise the zone
 * @param multizone whether a name is looked for in the whole region, and not only in the local zone
 * @param endpoint ends with a slash
 */
record GceConfig(
        Optional<String> project,
        Optional<String> networkProject,
        Optional<String> zone,
        boolean multizone,
        String endpoint,
        URI metadataServer,
        Transport transport,
        CredentialSource credentials,
        Optional<Setting<List<IpFamily>>> families)
        implements CloudConfig {
    static final String SECTION = "global";

    /** An alias range belongs to one instance of its network. */
    @Override
    public CloudTraits traits() {
        return new CloudTraits() {
            @Override
            public boolean sharesRoutedAddresses() {
                return false;
            }
        };
    }

    private static final String GOOGLE = "https://compute.googleapis.com/compute/v1/";
    private static final String METADATA_VARIABLE = "GCE_METADATA_HOST";
    private static final String METADATA_PATH = "/computeMetadata/v1/";
    // An address and no name, since the cluster's DNS may not be up yet.
    private static final String METADATA_HOST = "169.254.169.254";
    private static final List<String> STACK_TYPES = List.of("IPV4", "IPV4_IPV6", "IPV6");

    static GceConfig read(ConfFile file, Environment environment, Duration timeout) {
        Section global = file.section(SECTION);
        global.ignore(
                "network-name",
                "subnetwork-name",
                "secondary-range-name",
                "node-tags",
                "node-instance-prefix",
                "container-api-endpoint",
                "alpha-features",
                "external-instance-groups-prefix");
        boolean multizone = global.bool("multizone").map(Setting::value).orElse(false);
        boolean regional = global.bool("regional").map(Setting::value).orElse(false);
        String projectFix = "Give the project's ID or number, not its display name.";
        Variables variables = new Variables(file, environment);
        return new GceConfig(
                matching(global, "project-id", Names.PROJECT, projectFix),
                matching(global, "network-project-id", Names.PROJECT, projectFix),
                matching(global, "local-zone", Names.ZONE, "Give a zone, such as europe-west1-b."),
                multizone || regional,
                global.string("api-endpoint").map(url -> endpoint(file, url)).orElse(GOOGLE),
                metadataServer(file, environment),
                new Transport(timeout, Tls.trusting(variables.systemRoots()), variables.httpsProxy(), SystemRoots.FIX),
                credentials(file, global, environment),
                global.string("stack-type").flatMap(type -> familiesOf(file, type)));
    }

    @Override
    public Cloud connect(CloudCalls calls, String nameTag) {
        return new GceCloud(this, nameTag, calls, InstantSource.system());
    }

    private static CredentialSource credentials(ConfFile file, Section global, Environment environment) {
        CredentialSource source = CredentialSource.read(file, global, environment);
        if (source instanceof CredentialSource.KeyFile key) {
            file.note(new EffectiveSetting(
                    SECTION, "credentials", key.title(), key.json().origin()));
        }
        return source;
    }

    private static Optional<String> matching(Section global, String key, Pattern form, String fix) {
        return global.string(key).map(setting -> {
            if (!form.matcher(setting.value()).matches()) {
                throw Section.invalid(key, setting, fix);
            }
            return setting.value();
        });
    }

    /** The error does not quote the URL, which may hold a password. */
    private static String endpoint(ConfFile file, Setting<String> url) {
        String fix = "Give the whole base URL, such as " + GOOGLE + ".";
        String base = Urls.base(url.value())
                .orElseThrow(() -> new ConfException(url.origin(), "api-endpoint is not a usable URL. " + fix));
        if (!base.matches(".*/compute/[^/]+")) {
            file.warn(url.origin(), "api-endpoint does not end like /compute/v1/. " + fix);
        }
        return base + "/";
    }

    private static URI metadataServer(ConfFile file, Environment environment) {
        Origin origin = Origin.of(METADATA_VARIABLE);
        Optional<String> host = environment.variable(METADATA_VARIABLE);
        host.ifPresent(text -> file.note(new EffectiveSetting(SECTION, "metadata host", text, origin)));
        return Urls.web("http://" + host.orElse(METADATA_HOST) + METADATA_PATH)
                .filter(url -> url.getPath().equals(METADATA_PATH))
                .orElseThrow(() -> new ConfException(
                        origin, "the metadata host is not usable. Give HOST or HOST:PORT, with no scheme."));
    }

    private static Optional<Setting<List<IpFamily>>> familiesOf(ConfFile file, Setting<String> type) {
        if (!STACK_TYPES.contains(type.value())) {
            file.warn(
                    type.origin(),
                    "stack-type %s has no effect. Use one of: %s."
                            .formatted(Text.quote(type.value()), Text.list(STACK_TYPES)));
        }
        return type.value().equals("IPV6")
                ? Optional.of(type.with(List.of(IpFamily.IPV6, IpFamily.IPV4)))
                : Optional.empty();
    }
}
