package io.nodeaddr.controller.kube;

import com.google.common.base.CharMatcher;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.OAuthTokenProvider;
import io.nodeaddr.core.UserFacingException;
import java.io.IOException;
import javax.net.ssl.SSLSocketFactory;
import okhttp3.Headers;
import okhttp3.Interceptor;
import okhttp3.Response;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives each request the newest credential, from the kubeconfig's files or its plugin. A new certificate or CA gets
 * sockets of its own, so that OkHttp reuses no connection or TLS session that was made with the old one.
 */
final class KubeLogin implements Interceptor {
    private static final Logger log = LoggerFactory.getLogger(KubeLogin.class);

    private final Config config;
    private final ServerTrust trust;
    private final Headers impersonation;
    private Credential lastRead;
    private Credential shown;
    private SSLSocketFactory sockets;

    /** Reads everything once now, so that a failure is not mistaken for a missing right. */
    KubeLogin(Config config, ServerTrust trust) {
        this.config = config;
        this.trust = trust;
        impersonation = Impersonation.in(config).headers();
        lastRead = read(config);
        shown = lastRead;
        sockets = trust.sockets(shown.certificate(), shown.key());
    }

    @Override
    public Response intercept(Chain chain) throws IOException {
        try {
            Credential credential = read(config);
            Response response = send(chain, credential);
            if (response.code() == 401 && config.getOauthTokenProvider() instanceof ExecPlugin plugin) {
                plugin.forget(credential);
            }
            return response;
        } catch (UserFacingException e) {
            throw new IOException(e); // anything else would end OkHttp's thread with a stack trace
        }
    }

    synchronized SSLSocketFactory sockets() {
        return sockets;
    }

    private Response send(Chain chain, Credential credential) throws IOException {
        Headers.Builder headers = chain.request().headers().newBuilder().addAll(impersonation);
        if (!CharMatcher.inRange(' ', '~').matchesAllOf(credential.token())) {
            throw new UserFacingException(
                    "the token for the API server is not one line of ASCII. Check where the kubeconfig gets it.");
        } else if (!credential.token().isEmpty()) {
            headers.set("Authorization", "Bearer " + credential.token());
        }
        SSLSocketFactory wanted = socketsFor(credential);
        Chain secured = wanted.equals(chain.getSslSocketFactoryOrNull())
                ? chain // or OkHttp would index the CAs again for each request
                : chain.withSslSocketFactory(wanted, trust.manager());
        return secured.proceed(
                chain.request().newBuilder().headers(headers.build()).build());
    }

    private synchronized SSLSocketFactory socketsFor(Credential credential) {
        if (trust.reload()) {
            sockets = trust.sockets(shown.certificate(), shown.key());
        }
        if (!credential.hasSameCertificate(lastRead)) {
            lastRead = credential;
            try {
                sockets = trust.sockets(credential.certificate(), credential.key());
                shown = credential;
            } catch (UserFacingException e) {
                // Two files are not renewed at the same instant, and the old pair may well still be valid.
                log.warn("Keeping the former client certificate, since {}", e.getMessage());
            }
        }
        return sockets;
    }

    private static Credential read(Config config) {
        OAuthTokenProvider tokens = config.getOauthTokenProvider();
        return tokens instanceof ExecPlugin plugin
                ? plugin.credential()
                : new Credential(
                        tokens == null ? "" : tokens.getToken(),
                        KubePem.read(config.getClientCertData(), config.getClientCertFile()),
                        KubePem.read(config.getClientKeyData(), config.getClientKeyFile()));
    }
}
