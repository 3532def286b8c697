package io.nodeaddr.aws;

import com.google.common.base.Splitter;
import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.CloudConfig;
import io.nodeaddr.cloud.config.Variables;
import io.nodeaddr.cloud.http.Tls;
import io.nodeaddr.cloud.http.Transport;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.config.Section;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * The settings for EC2. Reading them loads no class of the SDK.
 *
 * @param region empty if instance metadata must tell
 * @param metadataDisabled whether instance metadata may not be asked for what the settings lack
 * @param topologyRequired matches the instance types that may not go without their topology labels, if not upstream's default
 */
record AwsConfig(
        Optional<String> region,
        ClusterTag cluster,
        boolean metadataDisabled,
        Setting<List<IpFamily>> nodeFamilies,
        Optional<Pattern> topologyRequired,
        CredentialSource credentials,
        Endpoints endpoints,
        Transport transport)
        implements CloudConfig {
    static AwsConfig read(ConfFile file, Environment environment, Duration timeout) {
        Section global = file.section("Global");
        global.ignore(
                "VPC",
                "SubnetID",
                "RouteTableID",
                "ElbSecurityGroup",
                "NLBSecurityGroupMode",
                "DisableSecurityGroupIngress",
                "DisableStrictZoneCheck",
                "ClusterServiceLoadBalancerHealthProbeMode",
                "ClusterServiceSharedLoadBalancerHealthProbePath",
                "ClusterServiceSharedLoadBalancerHealthProbePort");
        Variables variables = new Variables(file, environment);
        Optional<String> region = Regions.read(file, global);
        ClusterTag cluster = ClusterTag.read(global);
        boolean metadataDisabled = (region.isEmpty() || cluster.clusterId().isEmpty())
                && variables
                        .plain("AWS_EC2_METADATA_DISABLED")
                        .filter(flag -> flag.value().equalsIgnoreCase("true"))
                        .isPresent();
        if (metadataDisabled) {
            String lacking = "no %s is set, and AWS_EC2_METADATA_DISABLED rules out instance metadata. %s";
            if (region.isEmpty()) {
                throw new ConfException(global.origin(), lacking.formatted("region", "Set Region in [Global]."));
            }
            file.warn(global.origin(), lacking.formatted("cluster ID", ClusterTag.WITHOUT_ID));
        }
        return new AwsConfig(
                region,
                cluster,
                metadataDisabled,
                readFamilies(file, global),
                readTopologyRequired(global),
                CredentialSource.read(global, variables),
                Endpoints.read(file, variables, region),
                readTransport(variables, timeout));
    }

    @Override
    public Optional<Setting<List<IpFamily>>> families() {
        return Optional.of(nodeFamilies);
    }

    @Override
    public Cloud connect(CloudCalls calls, String nameTag) {
        return new AwsCloud(this, nameTag, calls);
    }

    /** The CCM's Go SDK reads {@code AWS_CA_BUNDLE}, which the Java SDK does not know. */
    private static Transport readTransport(Variables variables, Duration timeout) {
        return new Transport(
                timeout,
                Tls.trusting(variables.certificates("AWS_CA_BUNDLE").orElseGet(variables::systemRoots)),
                variables.httpsProxy(),
                "If the endpoint or a proxy has a private CA, name it in AWS_CA_BUNDLE.");
    }

    private static Setting<List<IpFamily>> readFamilies(ConfFile file, Section global) {
        Set<IpFamily> families = new LinkedHashSet<>();
        List<Setting<String>> lines = global.list("NodeIPFamilies");
        for (Setting<String> line : lines) {
            List<String> words = Splitter.onPattern("[,\\s\\[\\]]")
                    .omitEmptyStrings()
                    .splitToList(line.value().toLowerCase(Locale.ROOT));
            String quoted = Text.quote(line.value());
            if (words.isEmpty() || !Set.of("ipv4", "ipv6").containsAll(words)) {
                file.warn(line.origin(), "NodeIPFamilies = %s has no effect. Use ipv4 or ipv6.".formatted(quoted));
                continue;
            }
            words.forEach(word -> families.add(word.equals("ipv4") ? IpFamily.IPV4 : IpFamily.IPV6));
            if (!words.equals(List.of(line.value()))) {
                file.warn(
                        line.origin(),
                        "NodeIPFamilies = %s is read as %s, but the CCM drops it. Write one family a line, in lower case."
                                .formatted(quoted, String.join(", then ", words)));
            }
        }
        return families.isEmpty()
                ? new Setting<>(List.of(IpFamily.IPV4), Origin.of("the default on AWS"))
                : lines.get(0).with(List.copyOf(families));
    }

    private static Optional<Pattern> readTopologyRequired(Section global) {
        String key = "SupportedTopologyInstanceTypePattern";
        return global.string(key).map(setting -> {
            try {
                return Pattern.compile(setting.value());
            } catch (PatternSyntaxException e) {
                throw Section.invalid(
                        key, setting, "Use a regular expression (%s).".formatted(Text.printable(e.getDescription())));
            }
        });
    }
}
