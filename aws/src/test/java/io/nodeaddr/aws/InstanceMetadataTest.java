package io.nodeaddr.aws;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.http.Proxies;
import io.nodeaddr.cloud.http.Tls;
import io.nodeaddr.cloud.http.Transport;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** These only work an address out, and send nothing. The property is the SDK's twin of the variable. */
class InstanceMetadataTest {
    private static final String MODE = "aws.ec2MetadataServiceEndpointMode";

    private final Transport transport = new Transport(
            Duration.ofSeconds(1),
            new Tls(List.of(), Optional.empty(), true, Optional.empty()),
            Proxies.read(name -> Optional.empty()),
            "");
    private final InstanceMetadata standard = new InstanceMetadata(Optional.empty(), false, transport);

    @AfterEach
    void forgetMode() {
        System.clearProperty(MODE);
    }

    @ParameterizedTest
    @CsvSource({"IPv4, 169.254.169.254", "IPv6, [fd00:ec2::254]", "ipv6, [fd00:ec2::254]"})
    void followsTheEndpointModeUnlessOverridden(String mode, String host) {
        System.setProperty(MODE, mode);
        URI override = URI.create("http://metadata.test");

        assertThat(standard.endpoint()).hasHost(host);
        assertThat(new InstanceMetadata(Optional.of(override), false, transport).endpoint())
                .isEqualTo(override);
    }

    @Test
    void namesAModeThatIsNone() {
        System.setProperty(MODE, "dual");

        assertThatThrownBy(standard::endpoint)
                .isInstanceOf(CloudException.class)
                .hasMessageContaining("to IPv4 or IPv6");
    }
}
