package io.nodeaddr.testkit.cloudstack;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.net.PercentEscaper;
import io.nodeaddr.testkit.Request;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.Locale;
import java.util.stream.Collectors;

/** Checks a request as a management server does whose operator insists on an expiry within 15 minutes. */
final class CloudStackSignature {
    private static final PercentEscaper ESCAPER = new PercentEscaper("-_.*", false);
    private static final DateTimeFormatter EXPIRY = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ssXX");

    private CloudStackSignature() {}

    static boolean isValid(Request request, String secret) {
        String signed = request.parameters().keySet().stream()
                .filter(name -> !name.equals("signature"))
                .sorted()
                .map(name -> name + "=" + ESCAPER.escape(request.first(name)))
                .collect(Collectors.joining("&"));
        byte[] expected = Hashing.hmacSha1(secret.getBytes(UTF_8))
                .hashBytes(signed.toLowerCase(Locale.ROOT).getBytes(UTF_8))
                .asBytes();
        Duration ahead = Duration.between(
                OffsetDateTime.now(ZoneOffset.UTC), OffsetDateTime.parse(request.first("expires"), EXPIRY));
        return request.first("signature").equals(Base64.getEncoder().encodeToString(expected))
                && request.first("signatureVersion").equals("3")
                && !ahead.isNegative()
                && ahead.compareTo(Duration.ofMinutes(15)) <= 0;
    }
}
