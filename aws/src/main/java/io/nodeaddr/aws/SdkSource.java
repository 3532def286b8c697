package io.nodeaddr.aws;

import static com.google.common.base.Strings.nullToEmpty;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import io.nodeaddr.aws.CredentialSource.SdkChain;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.core.Spelling;
import io.nodeaddr.core.Text;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.file.FileSystemException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ContainerCredentialsProvider;
import software.amazon.awssdk.auth.credentials.InstanceProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkServiceException;
import software.amazon.awssdk.profiles.ProfileFile;

/**
 * The first of the SDK's own sources that is set up. Its default chain would go on to the next when one fails, and so
 * work with the node's role where a profile or Pod Identity was meant. The CCM's Go SDK does not.
 *
 * @param description in words that follow "with"
 * @param fix what to do when it fails
 */
record SdkSource(String description, AwsCredentialsProvider provider, String fix) {
    private static final Pattern CREDENTIAL_KEY =
            Pattern.compile("aws_.*(key|key_id|token)|role_arn|credential_process|login_session|sso_.*");

    /** The SDK's messages that quote no secret. Others can hold a reply, or what a credential_process printed. */
    private static final Pattern SAFE_MESSAGE = Pattern.compile(String.join(
            "|",
            "Profile property '\\w+' was not configured",
            "Invalid profile file: [\\w ]+",
            "The source profile of [^\\n]*",
            "Sso-session section not found[^\\n]*",
            "(Expected|Property did not|Profile definition|Section definition)[^\\n]* on line [0-9]+",
            "Command returned non-zero exit value \\([0-9]+\\)",
            "The SSO session [\\w ]+",
            "Token is expired",
            "Unable to load SSO token",
            "To use [\\w ,']+ must be on the class ?path",
            "IMDS credentials have been disabled"));

    /** Throws if the profile is named and does not exist. */
    static SdkSource choose(SdkChain chain) {
        String name = chain.profile();
        ProfileFile files =
                guard("the AWS config and credentials files", "Correct that file.", ProfileFile::defaultProfileFile);
        Set<String> keys = files.profile(name)
                .map(profile -> profile.properties().keySet())
                .orElse(Set.of());
        if (files.profile(name).isEmpty() && !name.equals(SdkChain.DEFAULT_PROFILE)) {
            throw new CloudException(
                    Kind.UNAUTHORIZED,
                    "AWS_PROFILE is %s, and the AWS config and credentials files have no such profile.%s Correct it, or unset it."
                            .formatted(
                                    Text.quote(name),
                                    Spelling.suggestion(
                                            name, List.copyOf(files.profiles().keySet()))));
        } else if (keys.stream().anyMatch(CREDENTIAL_KEY.asMatchPredicate())) {
            return new SdkSource(
                    "the profile " + Text.quote(name),
                    ProfileCredentialsProvider.builder()
                            .profileFile(files)
                            .profileName(name)
                            .build(),
                    keys.stream().anyMatch(key -> key.startsWith("sso_"))
                            ? "Run aws sso login with that profile, and check its account and role."
                            : "Check it with aws sts get-caller-identity.");
        } else if (chain.hasContainerEndpoint()) {
            return new SdkSource(
                    "the container endpoint",
                    ContainerCredentialsProvider.builder().build(),
                    "Check the Pod Identity agent, the service account's association and the role's trust policy.");
        }
        return new SdkSource(
                "the instance's role",
                InstanceProfileCredentialsProvider.builder()
                        .profileFile(files)
                        .profileName(name)
                        .build(),
                "No other source is set. Give the instance a role and use the host's network, or set AWS_PROFILE, or AWS_ROLE_ARN and AWS_WEB_IDENTITY_TOKEN_FILE.");
    }

    AwsCredentials fetch() {
        return guard(description, fix, provider::resolveCredentials);
    }

    private static <T> T guard(String source, String fix, Supplier<T> step) {
        try {
            return step.get();
        } catch (RuntimeException e) {
            List<Throwable> causes = Throwables.getCausalChain(e);
            String cause = Lists.reverse(causes).stream()
                    .flatMap(each -> inWords(each).stream())
                    .findFirst()
                    .orElse(Throwables.getRootCause(e).getClass().getSimpleName());
            throw new CloudException(
                    Kind.UNAUTHORIZED, "no AWS credentials came from %s (%s). %s".formatted(source, cause, fix));
        }
    }

    private static Optional<String> inWords(Throwable cause) {
        if (cause instanceof SdkServiceException refusal) {
            String code = refusal instanceof AwsServiceException coded ? Failures.codeOf(coded) : "";
            return Optional.of(code.isEmpty() ? "HTTP " + refusal.statusCode() : code);
        } else if (cause instanceof FileSystemException unread) {
            return Optional.of(Text.quote(nullToEmpty(unread.getFile())) + " cannot be read");
        } else if (cause instanceof SocketException
                || cause instanceof SocketTimeoutException
                || cause instanceof UnknownHostException) {
            return Optional.of("its server cannot be reached");
        }
        Matcher safe = SAFE_MESSAGE.matcher(nullToEmpty(cause.getMessage()));
        return safe.lookingAt() ? Optional.of(safe.group()) : Optional.empty();
    }
}
