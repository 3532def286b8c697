package io.nodeaddr.cloudstack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import io.nodeaddr.cloud.http.Request;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** A signed request can be replayed until it expires, so it is sent as a form, which access logs do not record. */
final class SignedForm {
    /** A server may refuse an expiry more than 15 minutes ahead, and this clock may be fast as well as slow. */
    private static final Duration LIFETIME = Duration.ofMinutes(10);

    private static final DateTimeFormatter EXPIRY =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ssZ", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final Map<String, String> HEADERS = Map.of("Content-Type", "application/x-www-form-urlencoded");

    private SignedForm() {}

    static Request of(Connection connection, Command command, Map<String, String> parameters, Instant now) {
        SortedMap<String, String> sorted = new TreeMap<>(parameters);
        sorted.put("command", command.toString());
        sorted.put("response", "json");
        sorted.put("apiKey", connection.apiKey().value());
        sorted.put("signatureVersion", "3");
        sorted.put("expires", EXPIRY.format(now.plus(LIFETIME)));
        String form = sorted.entrySet().stream()
                .map(parameter -> parameter.getKey() + "=" + encode(parameter.getValue()))
                .collect(joining("&"));
        byte[] digest = Hashing.hmacSha1(connection.secretKey().value().getBytes(UTF_8))
                .hashString(form.toLowerCase(Locale.ROOT), UTF_8)
                .asBytes();
        String signature = encode(Base64.getEncoder().encodeToString(digest));
        return new Request("CloudStack", "POST", connection.url(), HEADERS, form + "&signature=" + signature);
    }

    /** Exactly as the server does before it checks the signature. */
    private static String encode(String value) {
        return URLEncoder.encode(value, UTF_8).replace("+", "%20");
    }
}
