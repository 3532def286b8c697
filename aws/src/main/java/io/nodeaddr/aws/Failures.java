package io.nodeaddr.aws;

import io.nodeaddr.aws.Endpoints.Service;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.AbortedException;

/**
 * Turns the SDK's exceptions into messages. Only an error's code is quoted: its message changes from call to call, and
 * may echo the signed request.
 *
 * @param where the service, its region and any overriding URL
 * @param login in words that follow "with"
 */
record Failures(Service service, String where, String login) {
    private static final Pattern CODE = Pattern.compile("[A-Za-z0-9.]{1,64}");
    private static final String CHECK_LOGIN =
            "Check the credentials, this host's clock, and that the account has enabled the region.";
    private static final String CHECK_PATH = "Check the endpoint and any proxy on the way.";

    /** Makes one request. */
    <T> T guard(String name, Supplier<T> request) {
        String action = service.name().toLowerCase(Locale.ROOT) + ":" + name; // as IAM names it
        try {
            return request.get();
        } catch (CloudException e) {
            throw e;
        } catch (AwsServiceException e) {
            throw refusal(action, e);
        } catch (AbortedException e) {
            throw new CloudException(Kind.TIMEOUT, "the call was cancelled.");
        } catch (RuntimeException e) { // of the parser, or of a check on what it read
            throw new CloudException(
                    Kind.MALFORMED,
                    "the reply to %s from %s is not what the API promises. %s".formatted(action, where, CHECK_PATH));
        }
    }

    /** Empty if the reply has none. */
    static String codeOf(AwsServiceException e) {
        return Optional.ofNullable(e.awsErrorDetails())
                .map(AwsErrorDetails::errorCode)
                .filter(CODE.asMatchPredicate())
                .orElse("");
    }

    private CloudException refusal(String action, AwsServiceException e) {
        String code = codeOf(e);
        String reason = code.isEmpty() ? "HTTP " + e.statusCode() : code;
        Duration retryAfter = CloudCalls.retryAfter(Optional.ofNullable(e.awsErrorDetails())
                .map(AwsErrorDetails::sdkHttpResponse)
                .flatMap(response -> response.firstMatchingHeader("Retry-After"))
                .orElse(null));
        CloudException named = e.isThrottlingException()
                ? new CloudException(
                        Kind.THROTTLED,
                        "%s is throttling %s (%s). If this lasts, find the account's busiest caller, or have the limit raised."
                                .formatted(where, action, reason))
                : sorted(action, e.statusCode(), code, reason);
        return new CloudException(named.kind(), named.getMessage(), retryAfter, e.statusCode());
    }

    private CloudException sorted(String action, int status, String code, String reason) {
        if (status >= 500 || code.equals("IDPCommunicationError")) {
            return new CloudException(Kind.SERVER_ERROR, "%s failed on %s (%s).".formatted(where, action, reason));
        } else if (status == 401) {
            return unauthorized(reason, CHECK_LOGIN);
        }
        return switch (code) {
            case "" ->
                new CloudException(
                        Kind.MALFORMED,
                        "%s answered %s with %s and no AWS error code. %s"
                                .formatted(where, action, reason, CHECK_PATH));
            case "UnauthorizedOperation" ->
                new CloudException(
                        Kind.FORBIDDEN,
                        "%s refused %s. Add it to the policy behind %s.".formatted(service, action, login));
            case "AccessDenied" ->
                new CloudException(
                        Kind.UNAUTHORIZED,
                        "%s refused %s with %s. Allow it in the role's trust policy and the caller's own policy."
                                .formatted(service, action, login));
            case "RequestExpired", "ExpiredToken", "ExpiredTokenException" ->
                unauthorized(code, "Renew the credentials, and check this host's clock.");
            case "InvalidIdentityToken", "IDPRejectedClaim" ->
                unauthorized(code, "Check the token's audience, and that IAM knows its issuer as an OIDC provider.");
            case "AuthFailure",
                    "InvalidClientTokenId",
                    "SignatureDoesNotMatch",
                    "OptInRequired",
                    "RegionDisabledException" -> unauthorized(code, CHECK_LOGIN);
            case "UnsupportedOperation", "InvalidAction" ->
                new CloudException(Kind.NOT_FOUND, "%s does not offer %s (%s).".formatted(where, action, code));
            default -> new CloudException(Kind.REJECTED, "%s rejected %s (%s).".formatted(where, action, code));
        };
    }

    private CloudException unauthorized(String code, String fix) {
        return new CloudException(
                Kind.UNAUTHORIZED, "%s did not accept %s (%s). %s".formatted(where, login, code, fix));
    }
}
