package io.nodeaddr.controller.kube;

import com.google.common.base.Strings;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.okhttp.OkHttpClientFactory;
import io.fabric8.kubernetes.client.utils.HttpClientUtils;
import io.fabric8.kubernetes.client.utils.TokenRefreshInterceptor;
import io.nodeaddr.cloud.http.ProxyUrl;
import io.nodeaddr.core.UserFacingException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import okhttp3.Call;
import okhttp3.CipherSuite;
import okhttp3.ConnectionPool;
import okhttp3.ConnectionSpec;
import okhttp3.EventListener;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;

/**
 * fabric8 on OkHttp, which unlike the JDK's client pings a watch, and so notices an API server that has gone without a
 * word. fabric8's dispatcher lifts OkHttp's limit of five calls for each host, so the callers bound their own number.
 */
final class KubeHttp implements HttpClient.Factory {
    /** One for each write that can be under way. With fewer, a burst of writes would shake hands again and again. */
    private static final int IDLE_CONNECTIONS = 32;

    /** For an OIDC provider, which must see none of the cluster's credentials. */
    @Override
    public HttpClient.Builder newBuilder() {
        HttpClient.Factory plain = new OkHttpClientFactory();
        return plain.newBuilder();
    }

    /** Leaves out fabric8's own TLS and proxy set-up, which refuses keys that kubectl takes and trusts more than it does. */
    @Override
    public HttpClient.Builder newBuilder(Config config) {
        HttpClient.Factory okHttp = new OkHttpClientFactory() {
            @Override
            protected void additionalConfig(OkHttpClient.Builder builder) {
                secure(builder, config);
                tune(builder, config);
            }
        };
        HttpClient.Builder builder = okHttp.newBuilder();
        builder.tag(config.getRequestConfig());
        var interceptors = HttpClientUtils.createApplicableInterceptors(config, this);
        interceptors.put(TokenRefreshInterceptor.NAME, loginOf(config));
        interceptors.forEach(builder::addOrReplaceInterceptor);
        return builder.addOrReplaceInterceptor("RETRY-AFTER", new WatchPause());
    }

    /** What is left to do for a login beyond {@link KubeLogin}. fabric8's own reads the kubeconfig again and again. */
    Interceptor loginOf(Config config) {
        if (isLoginLeftToFabric8(config)) {
            return new TokenRefreshInterceptor(config, this, Instant.now());
        }
        return config.getOauthTokenProvider() == null ? new Interceptor() {} : new SecondTry();
    }

    /** A password, an OIDC login, or a token that never changes. */
    private static boolean isLoginLeftToFabric8(Config config) {
        return config.getOauthTokenProvider() == null
                && (config.getAuthProvider() != null
                        || !Stream.of(config.getOauthToken(), config.getAutoOAuthToken(), config.getUsername())
                                .allMatch(Strings::isNullOrEmpty));
    }

    private static void secure(OkHttpClient.Builder builder, Config config) {
        ServerTrust trust = new ServerTrust(config);
        KubeLogin login = new KubeLogin(config, trust);
        builder.sslSocketFactory(login.sockets(), trust.manager()).addInterceptor(login);
        builder.hostnameVerifier(trust.verifier(builder.build().hostnameVerifier()));
        String proxy = config.getMasterUrl().startsWith("https") ? config.getHttpsProxy() : config.getHttpProxy();
        if (proxy != null) {
            ProxyUrl.parse(proxy)
                    .orElseThrow(() -> new UserFacingException(
                            "the kubeconfig's proxy-url is not an http, https or socks5 URL. Correct it."))
                    .applyTo(builder, login::sockets);
        }
    }

    private static void tune(OkHttpClient.Builder builder, Config config) {
        // Only the C2 compiler uses the CPU's AES instructions, and nodeaddr runs without it.
        List<CipherSuite> suites = new ArrayList<>(Objects.requireNonNull(ConnectionSpec.MODERN_TLS.cipherSuites()));
        suites.sort(Comparator.comparing(suite -> !suite.javaName().contains("CHACHA20")));
        ConnectionSpec chaChaFirst = new ConnectionSpec.Builder(ConnectionSpec.MODERN_TLS)
                .cipherSuites(suites.toArray(CipherSuite[]::new))
                .build();
        ConnectionPool pool = new ConnectionPool(IDLE_CONNECTIONS, 30, TimeUnit.SECONDS);
        builder.connectionSpecs(List.of(chaChaFirst, ConnectionSpec.CLEARTEXT))
                .protocols(List.of(Protocol.HTTP_1_1))
                .readTimeout(Duration.ZERO) // each request has one deadline for the whole of it
                .writeTimeout(Duration.ZERO)
                .pingInterval(Duration.ofMillis(config.getWebsocketPingInterval()))
                .connectionPool(pool)
                .eventListener(new EventListener() {
                    /** Whatever cut one connection has probably cut the idle ones, so the next try gets a new one. */
                    @Override
                    public void callFailed(Call call, IOException failure) {
                        pool.evictAll();
                    }
                });
    }

    /** After a 401, with the next credential. Within OkHttp's own call it would stay on the old certificate's connection. */
    private static final class SecondTry implements Interceptor {
        @Override
        public CompletableFuture<Boolean> afterFailure(
                BasicBuilder builder, HttpResponse<?> response, RequestTags tags) {
            return CompletableFuture.completedFuture(response.code() == 401);
        }
    }

    /** An informer knows no Retry-After for a watch, so it hears of the refusal only once that time has passed. */
    private static final class WatchPause implements Interceptor {
        @Override
        public CompletableFuture<Boolean> afterFailure(
                BasicBuilder builder, HttpResponse<?> response, RequestTags tags) {
            boolean isWatch =
                    String.valueOf(response.request().uri().getRawQuery()).contains("watch=true");
            Duration pause = isWatch ? ApiErrors.retryAfter(response.header("Retry-After")) : Duration.ZERO;
            return pause.isZero()
                    ? CompletableFuture.completedFuture(false)
                    : new CompletableFuture<Boolean>()
                            .completeOnTimeout(false, pause.toMillis(), TimeUnit.MILLISECONDS);
        }
    }
}
