package io.nodeaddr.aws;

import io.nodeaddr.cloud.CloudConfig;
import io.nodeaddr.cloud.CloudProvider;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import java.time.Duration;
import java.util.List;

/** Amazon EC2. */
public final class AwsProvider implements CloudProvider {
    private static final List<String> OWN_KEYS = List.of(
            "VPC",
            "SubnetID",
            "RoleARN",
            "KubernetesClusterID",
            "KubernetesClusterTag",
            "NodeIPFamilies",
            "RouteTableID",
            "ElbSecurityGroup",
            "DisableSecurityGroupIngress",
            "NLBSecurityGroupMode",
            "ClusterServiceLoadBalancerHealthProbeMode",
            "SupportedTopologyInstanceTypePattern");

    private final Duration timeout;

    public AwsProvider() {
        this(Duration.ofSeconds(20));
    }

    /** The timeout is for one request, its whole reply included. */
    AwsProvider(Duration timeout) {
        this.timeout = timeout;
    }

    @Override
    public String name() {
        return "aws";
    }

    @Override
    public boolean recognises(ConfFile file) {
        // CloudStack has a zone too.
        return (file.has("Global", "Zone") && !file.has("Global", "api-url"))
                || file.has("ServiceOverride", "Service")
                || OWN_KEYS.stream().anyMatch(key -> file.has("Global", key));
    }

    @Override
    public boolean needsFile() {
        return false;
    }

    @Override
    public boolean owns(String providerId) {
        return ProviderId.isAws(providerId);
    }

    @Override
    public CloudConfig read(ConfFile file, Environment environment) {
        return AwsConfig.read(file, environment, timeout);
    }
}
