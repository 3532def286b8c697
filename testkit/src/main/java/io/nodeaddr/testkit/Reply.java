package io.nodeaddr.testkit;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/**
 * An HTTP reply of a fake cloud.
 *
 * @param items how many resources it lists, which is what makes a real cloud slow
 */
public record Reply(int status, Map<String, String> headers, String body, int items, Duration delay) {
    /** The body is made of maps, lists and plain values. */
    public static Reply json(int status, Object body) {
        return of(status, "application/json", JsonMapper.shared().writeValueAsString(body));
    }

    public static Reply html(int status, String text) {
        return of(status, "text/html", "<html><body>" + text + "</body></html>");
    }

    public static Reply of(int status, String contentType, String body) {
        return new Reply(status, Map.of("Content-Type", contentType), body, 0, Duration.ZERO);
    }

    public Reply withHeader(String name, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(name, value);
        return new Reply(status, more, body, items, delay);
    }

    public Reply listing(int count) {
        return new Reply(status, headers, body, count, delay);
    }

    public Reply after(Duration wait) {
        return new Reply(status, headers, body, items, wait);
    }

    /** The first half of the body, as when a connection drops behind a proxy. */
    public Reply truncated() {
        return new Reply(status, headers, body.substring(0, body.length() / 2), items, delay);
    }
}
