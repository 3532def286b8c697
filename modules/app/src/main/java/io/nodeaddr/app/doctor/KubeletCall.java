package io.nodeaddr.app.doctor;

import io.nodeaddr.controller.kube.ProxyReply;
import io.nodeaddr.core.GoDuration;
import io.nodeaddr.core.Text;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What came of asking one kubelet through the API server.
 *
 * @param detail the API server's words, or what happened in their place
 */
public record KubeletCall(Outcome outcome, String detail) {

    public enum Outcome {
        /** With any status, since even a 401 or a 403 has come all the way. */
        ANSWERED,
        TIMEOUT,
        REFUSED,
        NO_ROUTE,
        NAME_NOT_RESOLVED,
        NO_TUNNEL,
        OTHER_ERROR,
        NO_CERTIFICATE,
        BAD_CERTIFICATE,
        /** The user may not use the node proxy. */
        FORBIDDEN,
        /** The API server did not try the kubelet. */
        NOT_TRIED
    }

    private static final List<Map.Entry<Pattern, Outcome>> ERRORS = List.of(
            error("tls: internal error", Outcome.NO_CERTIFICATE),
            error("x509: |tls: failed to verify", Outcome.BAD_CERTIFICATE),
            error("no such host|lookup \\S+( on \\S+)?: ", Outcome.NAME_NOT_RESOLVED),
            error("No agent available|proxy error from", Outcome.NO_TUNNEL),
            error("connection refused", Outcome.REFUSED),
            error("no route to host|network is unreachable", Outcome.NO_ROUTE),
            error("timeout|timed out|deadline exceeded", Outcome.TIMEOUT),
            error("error trying to reach service|no preferred addresses", Outcome.OTHER_ERROR));

    static KubeletCall of(ProxyReply reply, Duration timeout) {
        return switch (reply.source()) {
            case KUBELET -> new KubeletCall(Outcome.ANSWERED, "");
            case NOBODY -> new KubeletCall(Outcome.TIMEOUT, "no answer in " + GoDuration.format(timeout));
            case GATEWAY ->
                new KubeletCall(Outcome.NOT_TRIED, "something in front of the API server answered " + reply.status());
            case API_SERVER ->
                new KubeletCall(
                        outcomeOf(reply),
                        Text.clip(reply.message().replace("error trying to reach service: ", ""), 300));
        };
    }

    boolean wasTried() {
        return outcome != Outcome.FORBIDDEN && outcome != Outcome.NOT_TRIED;
    }

    private static Outcome outcomeOf(ProxyReply reply) {
        if (reply.status() == 403) {
            return Outcome.FORBIDDEN;
        }
        // These are about the request itself, and quote the Node's name, which may be any word.
        if (Set.of(401, 404, 429).contains(reply.status())) {
            return Outcome.NOT_TRIED;
        }
        return ERRORS.stream()
                .filter(error -> error.getKey().matcher(reply.message()).find())
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(Outcome.NOT_TRIED);
    }

    private static Map.Entry<Pattern, Outcome> error(String pattern, Outcome outcome) {
        return Map.entry(Pattern.compile(pattern), outcome);
    }
}
