package io.nodeaddr.aws;

import com.google.common.base.CaseFormat;
import com.google.common.net.HostAndPort;
import io.nodeaddr.aws.Endpoints.Endpoint;
import io.nodeaddr.aws.Endpoints.Service;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.http.Http;
import io.nodeaddr.cloud.http.Urls;
import java.net.URI;
import java.util.Collection;
import java.util.Optional;
import java.util.function.Function;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.regions.Region;

/** Builds the SDK's clients, each on {@link Http} and with no retries or threads of their own. */
record Clients(String region, Endpoints endpoints, Http http, CloudCalls calls) {
    /** {@link EndpointOverride} replaces it in each request. */
    private static final URI PLACEHOLDER = URI.create("https://endpoint.invalid");

    <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> Client<C> build(
            B builder, Service service, Login login) {
        String name = service + " in " + region;
        Optional<Endpoint> override = endpoints.find(service, region);
        // The SDK refuses an endpoint of ours beside FIPS or dual-stack, which a profile may ask for.
        override.ifPresent(endpoint ->
                builder.endpointOverride(PLACEHOLDER).fipsEnabled(false).dualstackEnabled(false));
        C sdk = builder.region(
                        Region.of(override.flatMap(Endpoint::signingRegion).orElse(region)))
                .credentialsProvider(login.credentials())
                .defaultsMode(DefaultsMode.STANDARD) // a profile's "auto" would ask instance metadata
                .httpClient(new Connector(http, name))
                .overrideConfiguration(settings -> settings.retryStrategy(AwsRetryStrategy.doNotRetry())
                        .executionInterceptors(
                                override
                                        .<ExecutionInterceptor>map(endpoint -> new EndpointOverride(endpoint.url()))
                                        .stream()
                                        .toList()))
                .build();
        String where = name + override.map(endpoint -> " at " + endpoint.url()).orElse("");
        return new Client<>(sdk, this, login, new Failures(service, where, login.description()));
    }

    /** One service's client. */
    record Client<C>(C sdk, Clients origin, Login login, Failures failures) {
        /**
         * @param action as the API names it, such as {@code DescribeVpcs}
         * @param resources the IDs or names that the request filters by
         * @param request may check the reply too, and throw if it is incomplete
         */
        <T> T call(String action, Collection<String> resources, Function<C, T> request) {
            login.credentials().resolveCredentials(); // first, so that a failed login is not retried within each retry
            String operation = CaseFormat.UPPER_CAMEL.to(CaseFormat.LOWER_UNDERSCORE, action);
            return origin.calls().call(operation, resources, () -> failures.guard(action, () -> request.apply(sdk)));
        }
    }

    /** The SDK's own override drops the URL's path, and fails on a host with an underscore. */
    private record EndpointOverride(URI url) implements ExecutionInterceptor {
        @Override
        public SdkHttpRequest modifyHttpRequest(Context.ModifyHttpRequest context, ExecutionAttributes attributes) {
            return context.httpRequest().toBuilder()
                    .protocol(url.getScheme())
                    .host(Urls.host(url))
                    .port(HostAndPort.fromString(url.getRawAuthority()).getPortOrDefault(-1))
                    .encodedPath(url.getRawPath())
                    .build();
        }
    }
}
