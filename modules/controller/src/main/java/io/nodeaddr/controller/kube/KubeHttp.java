package io.nodeaddr.controller.kube;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.okhttp.OkHttpClientFactory;
import io.nodeaddr.core.UserFacingException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import okhttp3.Call;
import okhttp3.CipherSuite;
import okhttp3.ConnectionPool;
import okhttp3.ConnectionSpec;
import okhttp3.EventListener;
import okhttp3.Headers;
import okhttp3.Interceptor.Chain;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;

/**
 * The one HTTP client for the API server, which logs each request in. fabric8 uses it for watches and the Lease. Unlike
 * the JDK's client, OkHttp pings a watch, and so notices a dead connection.
 */
final class KubeHttp implements HttpClient.Factory {
    /** One for each concurrent write, so that a burst of writes does not repeat TLS handshakes. */
    private static final int IDLE_CONNECTIONS = 32;

    private final Login login;
    private final KubeTls tls;
    private final Headers commonHeaders;
    private final OkHttpClient client;

    /** Reads the credentials once now, so that a fault in them is reported at the start. */
    KubeHttp(KubeConfig config, Config fabric8) {
        login = config.user().login(config);
        tls = new KubeTls(config, login.credential());
        commonHeaders = config.user()
                .impersonation()
                .newBuilder()
                .set("User-Agent", fabric8.getUserAgent())
                .build();
        OkHttpClient.Builder builder = baseClient()
                .pingInterval(Duration.ofMillis(fabric8.getWebsocketPingInterval()))
                .sslSocketFactory(tls.sockets().factory(), tls.sockets().trustManager())
                .addInterceptor(this::authenticate);
        builder.hostnameVerifier(tls.verifier(builder.build().hostnameVerifier()));
        config.proxy()
                .ifPresent(proxy -> proxy.applyTo(builder, () -> tls.sockets().factory()));
        client = builder.build();
        // Each watch counts as a running call, and OkHttp would allow only five for a host.
        client.dispatcher().setMaxRequestsPerHost(client.dispatcher().getMaxRequests());
    }

    /**
     * Sends a request on the caller's thread, which takes much less CPU than fabric8's hand-over between threads. After
     * a 401 it tries once more, in a new call so that a new client certificate gets a new connection.
     *
     * @param timeout includes reading the body
     */
    Response execute(Request request, Duration timeout) throws IOException {
        Response response = executeOnce(request, timeout);
        if (!refusesLogin(response)) {
            return response;
        }
        response.close();
        return executeOnce(request, timeout);
    }

    @Override
    public HttpClient.Builder newBuilder() {
        HttpClient.Factory shared = new OkHttpClientFactory() {
            @Override
            protected OkHttpClient.Builder newOkHttpClientBuilder() {
                return client.newBuilder();
            }
        };
        return shared.newBuilder();
    }

    /** Overridden to leave out fabric8's own TLS, proxy and login. */
    @Override
    public HttpClient.Builder newBuilder(Config config) {
        HttpClient.Builder builder = newBuilder();
        builder.tag(config.getRequestConfig());
        return builder.addOrReplaceInterceptor("RETRY", new Retries());
    }

    private Response executeOnce(Request request, Duration timeout) throws IOException {
        Call call = client.newCall(request);
        call.timeout().timeout(timeout.toMillis(), TimeUnit.MILLISECONDS);
        return call.execute();
    }

    private Response authenticate(Chain chain) throws IOException {
        Credential credential;
        try {
            credential = login.credential();
        } catch (UserFacingException e) {
            throw new IOException(e); // anything else would end OkHttp's thread with a stack trace
        }
        Headers.Builder headers = chain.request().headers().newBuilder().addAll(commonHeaders);
        if (!credential.authorization().isEmpty()) {
            headers.set("Authorization", credential.authorization());
        }
        KubeTls.Sockets sockets = tls.reload(credential);
        Chain secured = sockets.factory().equals(chain.getSslSocketFactoryOrNull())
                ? chain // or OkHttp would index the CAs again for each request
                : chain.withSslSocketFactory(sockets.factory(), sockets.trustManager());
        Response response = secured.proceed(
                chain.request().newBuilder().headers(headers.build()).build());
        if (refusesLogin(response)) {
            login.invalidate(credential);
        }
        return response;
    }

    /** A kubelet's 401 is about the API server's login, and must not run a credential plugin for each Node. */
    private static boolean refusesLogin(Response response) {
        return response.code() == 401 && response.request().tag(Proxied.class) == null;
    }

    enum Proxied {
        TO_A_KUBELET
    }

    private static OkHttpClient.Builder baseClient() {
        // Only the C2 compiler uses the CPU's AES instructions, and nodeaddr runs without it.
        List<CipherSuite> suites = new ArrayList<>(Objects.requireNonNull(ConnectionSpec.MODERN_TLS.cipherSuites()));
        suites.sort(Comparator.comparing(suite -> !suite.javaName().contains("CHACHA20")));
        ConnectionSpec chaChaFirst = new ConnectionSpec.Builder(ConnectionSpec.MODERN_TLS)
                .cipherSuites(suites.toArray(CipherSuite[]::new))
                .build();
        ConnectionPool pool = new ConnectionPool(IDLE_CONNECTIONS, 30, TimeUnit.SECONDS);
        return new OkHttpClient.Builder()
                .connectionSpecs(List.of(chaChaFirst, ConnectionSpec.CLEARTEXT))
                .protocols(List.of(Protocol.HTTP_1_1))
                .readTimeout(Duration.ZERO) // each request has one deadline for the whole of it
                .writeTimeout(Duration.ZERO)
                .connectionPool(pool)
                .eventListener(new EventListener() {
                    /** Whatever cut one connection has probably cut the idle ones, so the next try gets a new one. */
                    @Override
                    public void callFailed(Call call, IOException failure) {
                        pool.evictAll();
                    }
                });
    }

    /** Repeats fabric8's requests once after a 401. Also waits out a watch's Retry-After, which an informer ignores. */
    private static final class Retries implements Interceptor {
        @Override
        public CompletableFuture<Boolean> afterFailure(
                BasicBuilder builder, HttpResponse<?> response, RequestTags tags) {
            boolean retry = response.code() == 401;
            boolean isWatch =
                    String.valueOf(response.request().uri().getRawQuery()).contains("watch=true");
            Duration pause = isWatch ? ApiErrors.retryAfter(response.header("Retry-After")) : Duration.ZERO;
            return pause.isZero()
                    ? CompletableFuture.completedFuture(retry)
                    : new CompletableFuture<Boolean>()
                            .completeOnTimeout(retry, pause.toMillis(), TimeUnit.MILLISECONDS);
        }
    }
}
