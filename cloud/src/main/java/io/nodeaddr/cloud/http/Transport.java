package io.nodeaddr.cloud.http;

import java.time.Duration;

/**
 * How to reach a cloud.
 *
 * @param timeout for one request, from looking up the name to the last byte of the reply
 * @param timeoutFix a sentence that says what to do when that passes
 * @param caFix a sentence that says how to trust a private CA
 */
public record Transport(Duration timeout, Tls tls, Proxies proxies, String timeoutFix, String caFix) {
    /** For a cloud whose timeout has no setting. */
    public Transport(Duration timeout, Tls tls, Proxies proxies, String caFix) {
        this(timeout, tls, proxies, "Check the service, and any firewall or proxy on the way.", caFix);
    }
}
