package io.nodeaddr.aws;

import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.cloud.http.Http;
import io.nodeaddr.cloud.http.Reply;
import io.nodeaddr.cloud.http.Request;
import io.nodeaddr.cloud.http.Transport;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.auth.credentials.internal.Ec2MetadataConfigProvider;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * What instance metadata (IMDSv2) says of the host. The SDK says where that is, but the requests are ours, since its own
 * cannot take an endpoint from cloud.conf.
 */
record InstanceMetadata(Optional<URI> override, boolean isDisabled, Transport transport) {
    private static final Duration TIMEOUT = Duration.ofSeconds(2);

    String region(CloudCalls calls) {
        return calls.call(
                "get_region",
                () -> read("placement/region")
                        .filter(Regions::isRegion)
                        .orElseThrow(
                                () -> new CloudException(
                                        Kind.UNREACHABLE,
                                        "cloud.conf names no region, and instance metadata gave none. Set Region in [Global].")));
    }

    /** Empty outside EC2. That is no failure, so it is not retried, and is not counted among the cloud's calls. */
    Optional<String> instanceId() {
        return read("instance-id").filter(id -> new ProviderId("", id).namesInstance());
    }

    /** Where the SDK fetches the instance's credentials: by the endpoint mode of the environment or the profile. */
    URI endpoint() {
        try {
            return override.orElseGet(
                    () -> URI.create(Ec2MetadataConfigProvider.builder().build().getEndpoint()));
        } catch (IllegalArgumentException | IllegalStateException | SdkException e) {
            throw new CloudException(
                    Kind.REJECTED,
                    "the address of instance metadata is not valid. Set AWS_EC2_METADATA_SERVICE_ENDPOINT_MODE to IPv4 or IPv6, and check the AWS config file.");
        }
    }

    private Optional<String> read(String path) {
        URI base = endpoint().resolve("/latest/");
        try (Http http = new Http(new Transport(TIMEOUT, transport.tls(), transport.proxies(), transport.caFix()))) {
            return send(http, "PUT", base.resolve("api/token"), Map.of("X-aws-ec2-metadata-token-ttl-seconds", "60"))
                    .flatMap(token -> send(
                            http, "GET", base.resolve("meta-data/" + path), Map.of("X-aws-ec2-metadata-token", token)));
        } catch (CloudException e) {
            return Optional.empty();
        }
    }

    private static Optional<String> send(Http http, String method, URI url, Map<String, String> headers) {
        return Optional.of(http.send(new Request("instance metadata", method, url, headers, "")))
                .filter(Reply::isSuccess)
                .map(reply -> reply.text().strip());
    }
}
