package io.nodeaddr.controller.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import com.google.common.primitives.Longs;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.nodeaddr.controller.kube.ClusterException.Kind;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.UserFacingException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/** Turns a failed call to the API server into a message that names the cause and the fix. */
final class ApiErrors {
    /** Generous, since a webhook's error may quote the whole Node, and a truncated body is not JSON. */
    private static final int LONGEST_REFUSAL = 1024 * 1024;

    /** The start of a refusal by the API server itself. Anchored, since an admission rule can say anything after its own. */
    private static final String FORBIDDEN = "(?:\\S+(?: \"[^\"]*\")? is )?forbidden: ";

    private static final Pattern UNAUTHORISED = Pattern.compile(
            FORBIDDEN
                    + "(?:User (?<user>\"[^\"]*\") cannot (?!impersonate)\\w+ resource \"[^\"]*\" in API group \"[^\"]*\"[^:]*(?:: (?<reason>.+))?"
                    + "|user not permitted to approve requests with signerName .*)",
            Pattern.DOTALL);
    private static final Pattern BY_ADMISSION = Pattern.compile(
            "admission webhook \"[^\"]*\" denied the request|" + FORBIDDEN + "ValidatingAdmissionPolicy ");

    private ApiErrors() {}

    static ClusterException refusal(RbacRule rule, Response response) throws IOException {
        String message = messageIn(response.peekBody(LONGEST_REFUSAL).bytes());
        return refusal(rule, response.code(), message, retryAfter(response.header("Retry-After")));
    }

    /** The API server gives it in seconds. */
    static Duration retryAfter(@Nullable String header) {
        return Optional.ofNullable(header)
                .map(Longs::tryParse)
                .map(seconds -> Duration.ofSeconds(
                        Longs.constrainToRange(seconds, 0, ClusterException.LONGEST_PAUSE.toSeconds())))
                .orElse(Duration.ZERO);
    }

    static ClusterException explain(RbacRule rule, String server, Throwable failure) {
        List<Throwable> causes = Throwables.getCausalChain(failure);
        for (Throwable cause : causes) {
            if (cause instanceof ClusterException explained) {
                return explained;
            } else if (cause instanceof UserFacingException noCredential) {
                return new ClusterException(Kind.UNAVAILABLE, String.valueOf(noCredential.getMessage()));
            } else if (cause instanceof KubernetesClientException refused && refused.getCode() >= 400) {
                String message =
                        refused.getStatus() == null ? null : refused.getStatus().getMessage();
                return refusal(rule, refused.getCode(), message == null ? "" : message, Duration.ZERO);
            }
        }
        return new ClusterException(
                Kind.UNAVAILABLE,
                "the API server at %s cannot be reached (%s). Check %s. To use another address, set --master, or apiServer in the Helm chart."
                        .formatted(
                                server,
                                symptom(failure),
                                causes.stream().anyMatch(SSLException.class::isInstance)
                                        ? "the cluster's CA and the server's name"
                                        : "the address, and that it is up"));
    }

    private static String symptom(Throwable failure) {
        List<Throwable> causes = Throwables.getCausalChain(failure);
        if (causes.stream().anyMatch(ConnectException.class::isInstance)) {
            return "no connection";
        }
        // OkHttp ends a late call by closing its socket, which is all that the root cause would tell.
        boolean isLate =
                causes.stream().anyMatch(it -> it instanceof InterruptedIOException || it instanceof TimeoutException);
        return isLate ? "no answer in time" : rootCause(failure);
    }

    static String rootCause(Throwable failure) {
        Throwable root = Throwables.getRootCause(failure);
        return root.getMessage() == null
                ? root.getClass().getSimpleName()
                : Text.clip(CharMatcher.whitespace().collapseFrom(root.getMessage(), ' '), 300);
    }

    private static ClusterException refusal(RbacRule rule, int status, String message, Duration retryAfter) {
        Matcher unauthorised = UNAUTHORISED.matcher(message);
        // A refused watch comes without its body.
        if (status == 403 && (unauthorised.matches() || message.isEmpty())) {
            return new ClusterException(
                    Kind.REFUSED,
                    "Kubernetes does not let this account %s. Add this to its role: %s.%s"
                            .formatted(rule.action(), rule.yaml(), message.isEmpty() ? "" : details(unauthorised)),
                    retryAfter);
        }
        // A webhook chooses its own status, so its 401, 404 or 409 does not mean what the API server's does.
        int meaning = status < 410 && BY_ADMISSION.matcher(message).lookingAt() ? 403 : status;
        if (meaning == 401) {
            return new ClusterException(
                    Kind.REFUSED, "Kubernetes refused the credentials. Check the kubeconfig or the service account.");
        }
        Kind kind = switch (meaning) {
            case 404 -> Kind.GONE;
            case 409 -> Kind.CONFLICT;
            default -> meaning < 500 && meaning != 408 && meaning != 429 ? Kind.REFUSED : Kind.UNAVAILABLE;
        };
        return new ClusterException(
                kind,
                "Kubernetes answered %d when asked to %s: %s"
                        .formatted(status, rule.action(), Text.clip(message.strip(), 400)),
                retryAfter);
    }

    private static String details(Matcher refusal) {
        String user = refusal.group("user");
        String reason = refusal.group("reason");
        return (user == null ? "" : " The account is " + user + ".")
                + (reason == null ? "" : " The authoriser adds: " + Text.clip(reason, 400));
    }

    private static String messageIn(byte[] body) {
        try {
            return JsonMapper.shared().readTree(body).path("message").asString("");
        } catch (JacksonException e) {
            return new String(body, UTF_8);
        }
    }
}
