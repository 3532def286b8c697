package io.nodeaddr.cloud.http;

import java.net.URI;
import java.util.Map;

/**
 * An HTTP request to a cloud.
 *
 * @param service what messages call the server, such as {@code Nova}
 * @param body empty for none. Its type is the {@code Content-Type} header
 */
public record Request(String service, String method, URI url, Map<String, String> headers, String body) {
    public static Request get(String service, URI url, Map<String, String> headers) {
        return new Request(service, "GET", url, headers, "");
    }

    /** Whether a token or key can stand in a header as it is. */
    public static boolean fitsHeader(String word) {
        return word.matches("[!-~]+");
    }

    /** The rest may hold secrets. */
    @Override
    public String toString() {
        return "a request to " + service;
    }
}
