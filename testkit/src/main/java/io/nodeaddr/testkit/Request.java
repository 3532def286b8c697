package io.nodeaddr.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * An HTTP request as a fake cloud sees it.
 *
 * @param target the path and query, still encoded
 * @param parameters of the query, and of the body if that is a form
 * @param headers by lower-case name
 */
public record Request(
        String method, String target, Map<String, List<String>> parameters, Map<String, String> headers, String body) {
    static Request of(String method, String target, Map<String, String> headers, String body) {
        Map<String, List<String>> parameters = new LinkedHashMap<>();
        if (target.contains("?")) {
            decodeInto(parameters, target.substring(target.indexOf('?') + 1));
        }
        if (headers.getOrDefault("content-type", "").startsWith("application/x-www-form-urlencoded")) {
            decodeInto(parameters, body);
        }
        return new Request(method, target, parameters, headers, body);
    }

    private static void decodeInto(Map<String, List<String>> parameters, String encoded) {
        for (String pair : Splitter.on('&').omitEmptyStrings().split(encoded)) {
            List<String> parts = Splitter.on('=').limit(2).splitToList(pair);
            parameters
                    .computeIfAbsent(URLDecoder.decode(parts.get(0), UTF_8), unused -> new ArrayList<>())
                    .add(parts.size() == 1 ? "" : URLDecoder.decode(parts.get(1), UTF_8));
        }
    }

    /** Still encoded. */
    public String path() {
        return target.contains("?") ? target.substring(0, target.indexOf('?')) : target;
    }

    public List<String> all(String parameter) {
        return parameters.getOrDefault(parameter, List.of());
    }

    /** Empty if absent. */
    public String first(String parameter) {
        return all(parameter).stream().findFirst().orElse("");
    }

    /** Empty if absent. */
    public String header(String name) {
        return headers.getOrDefault(name.toLowerCase(Locale.ROOT), "");
    }
}
