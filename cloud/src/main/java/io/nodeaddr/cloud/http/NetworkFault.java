package io.nodeaddr.cloud.http;

import com.google.common.base.Throwables;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.core.GoDuration;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.util.List;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;

/** Turns a network error into a message. It never quotes the exception, so that a repeated error is logged only once. */
final class NetworkFault {
    /** The first entry that matches any of an exception's causes wins. */
    private static final List<Message> MESSAGES = List.of(
            new Message(
                    "the proxy refused the login on the way to %s. Check the user and password in HTTP_PROXY and HTTPS_PROXY.",
                    List.of(ProxyUrl.LoginRefused.class)),
            new Message(
                    "the name of %s does not resolve. Check the URL, and that the pod's DNS works without the cluster's.",
                    List.of(UnknownHostException.class)),
            new Message(
                    "the certificate of %s is not valid at this time. Renew it, or correct the clock.",
                    List.of(CertificateExpiredException.class, CertificateNotYetValidException.class)),
            new Message("the certificate of %s is not from a trusted CA. %s", List.of(CertificateException.class)),
            new Message(
                    "the certificate of %s is not valid for that host. Use a name that it carries.",
                    List.of(SSLPeerUnverifiedException.class)),
            new Message(
                    "the TLS handshake with %s failed. Check that it speaks HTTPS, and whether it wants a client certificate.",
                    List.of(SSLException.class)),
            new Message(
                    "connecting to %s failed. Check that it is up, and that the URL is right.",
                    List.of(ConnectException.class, NoRouteToHostException.class)));

    private static final String BROKEN =
            "the connection to %s broke, or a proxy refused it. Check the service, any proxy, and whether it wants HTTPS or a client certificate.";

    private NetworkFault() {}

    static CloudException explain(IOException failure, String peer, Transport transport) {
        if (failure instanceof SocketTimeoutException) { // only connecting has a timeout of its own
            return new CloudException(
                    Kind.TIMEOUT,
                    "connecting to %s timed out. Check routes, firewalls and proxy settings.".formatted(peer));
        }
        if (failure instanceof InterruptedIOException) {
            return new CloudException(
                    Kind.TIMEOUT,
                    "no whole reply came from %s within %s. %s"
                            .formatted(peer, GoDuration.format(transport.timeout()), transport.timeoutFix()));
        }
        List<Throwable> causes = Throwables.getCausalChain(failure);
        String format = MESSAGES.stream()
                .filter(message -> causes.stream().anyMatch(message::matches))
                .map(Message::format)
                .findFirst()
                .orElse(BROKEN);
        return new CloudException(Kind.UNREACHABLE, format.formatted(peer, transport.caFix()));
    }

    private record Message(String format, List<Class<?>> types) {
        boolean matches(Throwable cause) {
            return types.stream().anyMatch(type -> type.isInstance(cause));
        }
    }
}
