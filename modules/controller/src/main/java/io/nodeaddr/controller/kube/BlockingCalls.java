package io.nodeaddr.controller.kube;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.http.StandardHttpRequest;
import io.fabric8.kubernetes.client.http.WebSocketUpgradeResponse;
import io.fabric8.kubernetes.client.okhttp.OkHttpClientImpl;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import okhttp3.Call;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/**
 * Makes a request on the caller's thread, over fabric8's connections and with its login. fabric8 would pass each one
 * through two more threads, which costs nearly as much CPU as the request itself.
 */
final class BlockingCalls {
    private static final String AUTHORIZATION = "Authorization";
    private static final HttpResponse<?> UNAUTHORISED = new WebSocketUpgradeResponse(null, 401);

    private final OkHttpClient client;
    private final Interceptor login;
    private final URI server;
    private final String userAgent;

    BlockingCalls(HttpClient fabric8, Interceptor login, Config config) {
        this.client = ((OkHttpClientImpl) fabric8).getOkHttpClient();
        this.login = login;
        this.server = URI.create(config.getMasterUrl());
        this.userAgent = config.getUserAgent();
    }

    /** The timeout includes reading the body. After a 401, tries once more if the login has another credential. */
    <T> T exchange(Request request, Duration timeout, ReplyReader<T> reader) throws IOException, InterruptedException {
        HttpRequest.Builder credential = new StandardHttpRequest.Builder().uri(server);
        login.before(credential, null, null);
        try (Response first = send(request, credential, timeout)) {
            if (first.code() != UNAUTHORISED.code() || !renews(credential, timeout)) {
                return reader.read(first);
            }
        }
        try (Response second = send(request, credential, timeout)) {
            return reader.read(second);
        }
    }

    private Response send(Request request, HttpRequest.Builder credential, Duration timeout) throws IOException {
        Request.Builder whole = request.newBuilder().header("User-Agent", userAgent);
        credential.build().headers(AUTHORIZATION).forEach(value -> whole.header(AUTHORIZATION, value));
        Call call = client.newCall(whole.build());
        call.timeout().timeout(timeout.toMillis(), TimeUnit.MILLISECONDS);
        return call.execute();
    }

    private boolean renews(HttpRequest.Builder credential, Duration timeout) throws IOException, InterruptedException {
        try {
            return login.afterFailure(credential, UNAUTHORISED, null).get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            throw new IOException(e);
        }
    }

    interface ReplyReader<T> {
        T read(Response reply) throws IOException;
    }
}
