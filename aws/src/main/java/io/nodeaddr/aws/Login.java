package io.nodeaddr.aws;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.nodeaddr.aws.Clients.Client;
import io.nodeaddr.aws.CredentialSource.AccessKey;
import io.nodeaddr.aws.CredentialSource.AssumedRole;
import io.nodeaddr.aws.CredentialSource.SdkChain;
import io.nodeaddr.aws.CredentialSource.WebIdentity;
import io.nodeaddr.aws.Endpoints.Service;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.cloud.auth.Tokens;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.TextFile;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.model.AssumeRoleRequest;
import software.amazon.awssdk.services.sts.model.AssumeRoleWithWebIdentityRequest;
import software.amazon.awssdk.services.sts.model.Credentials;

/**
 * Credentials that stay valid. They are renewed in the background, so that a renewal that hangs delays no call.
 *
 * @param description whose they are, in words that follow "with"
 */
record Login(String description, AwsCredentialsProvider credentials) {
    private static final String SESSION_NAME = "nodeaddr";
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

    static Login of(CredentialSource source, Clients clients) {
        if (source instanceof AccessKey key) {
            String id = key.id().value();
            String secret = key.secret().value();
            return new Login(
                    "the key in AWS_ACCESS_KEY_ID",
                    StaticCredentialsProvider.create(key.sessionToken()
                            .<AwsCredentials>map(token -> AwsSessionCredentials.create(id, secret, token.value()))
                            .orElseGet(() -> AwsBasicCredentials.create(id, secret))));
        } else if (source instanceof WebIdentity identity) {
            return ofWebIdentity(identity, clients);
        } else if (source instanceof AssumedRole role) {
            return ofRole(role, clients);
        }
        // The SDK caches credentials, and renews them only when it is asked near their expiry. So it is asked often.
        SdkSource chosen = SdkSource.choose((SdkChain) source);
        return renewing(chosen.description(), lifetime -> Duration.ZERO, clients, chosen::fetch);
    }

    private static Login ofWebIdentity(WebIdentity identity, Clients clients) {
        String description = "the web identity for " + Text.printable(identity.roleArn());
        Client<StsClient> sts = clients.build(
                StsClient.builder(), Service.STS, new Login(description, AnonymousCredentialsProvider.create()));
        return renewing(description, Login::renewalTime, clients, () -> {
            var request = AssumeRoleWithWebIdentityRequest.builder()
                    .roleArn(identity.roleArn())
                    .roleSessionName(identity.sessionName().orElse(SESSION_NAME))
                    .webIdentityToken(readToken(identity.tokenFile()))
                    .build();
            return sts.call(
                    "AssumeRoleWithWebIdentity",
                    List.of(),
                    sdk -> requireComplete(
                            sdk.assumeRoleWithWebIdentity(request).credentials()));
        });
    }

    private static Login ofRole(AssumedRole role, Clients clients) {
        Client<StsClient> sts = clients.build(StsClient.builder(), Service.STS, of(role.caller(), clients));
        var request = AssumeRoleRequest.builder()
                .roleArn(role.arn())
                .roleSessionName(SESSION_NAME)
                .overrideConfiguration(extra -> {
                    extra.putHeader("x-amz-source-account", role.account());
                    role.sourceArn().ifPresent(arn -> extra.putHeader("x-amz-source-arn", arn));
                })
                .build();
        return renewing(
                "the role " + role.arn(),
                Login::renewalTime,
                clients,
                () -> sts.call(
                        "AssumeRole",
                        List.of(),
                        sdk -> requireComplete(sdk.assumeRole(request).credentials())));
    }

    private static Login renewing(
            String description, UnaryOperator<Duration> renewAfter, Clients clients, Supplier<AwsCredentials> fetch) {
        Tokens<AwsCredentials> tokens = new Tokens<>(
                () -> issued(fetch.get()),
                new Tokens.Timings(renewAfter, FIRST_PAUSE, LONGEST_PAUSE),
                InstantSource.system(),
                clients.http().background());
        return new Login(description, tokens::get);
    }

    /** When the SDK would renew credentials from STS. */
    private static Duration renewalTime(Duration lifetime) {
        return lifetime.minusMinutes(5);
    }

    /** The last 1% of their lifetime is left unused, so that they do not expire during a request. */
    private static Tokens.Issued<AwsCredentials> issued(AwsCredentials credentials) {
        Duration left = credentials
                .expirationTime()
                .map(end -> Duration.between(Instant.now(), end))
                .orElse(Duration.ofHours(1));
        return new Tokens.Issued<>(credentials, left.minus(left.dividedBy(100)));
    }

    /** Throws if STS left a part out. */
    private static AwsCredentials requireComplete(Credentials given) {
        return AwsSessionCredentials.builder()
                .accessKeyId(given.accessKeyId())
                .secretAccessKey(given.secretAccessKey())
                .sessionToken(given.sessionToken())
                .expirationTime(requireNonNull(given.expiration()))
                .build();
    }

    /** Reads it at each renewal, since the kubelet rotates it. That is no change of settings, so it is not watched. */
    private static String readToken(Path file) {
        try {
            return new String(TextFile.read(file), UTF_8).strip();
        } catch (ConfException e) {
            throw new CloudException(
                    Kind.UNAUTHORIZED,
                    "the token in %s cannot be read. Mount it for this user, or correct AWS_WEB_IDENTITY_TOKEN_FILE."
                            .formatted(Text.quote(file.toString())));
        }
    }
}
