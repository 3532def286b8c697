package io.nodeaddr.cloud.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import java.io.IOException;
import java.net.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.RequestBody;
import okhttp3.Response;
import okhttp3.ResponseBody;
import okio.BufferedSource;
import okio.ByteString;

/** One cloud's HTTP client. Every SDK sends through it, so that all clouds share timeouts, TLS, proxies and limits. */
public final class Http implements AutoCloseable {
    private static final long MIB = 1024 * 1024;
    private static final long LARGEST_REPLY = 16 * MIB;
    private static final long SMALL_REPLY = MIB;
    private static final Duration LONGEST_CONNECT = Duration.ofSeconds(10);
    private static final int IDLE_CONNECTIONS = 16;

    private final Transport transport;
    private final OkHttpClient client;

    /** OkHttp would not ask a proxy selector about a host whose name has an underscore, and go direct. */
    private final Map<ProxyUrl, OkHttpClient> proxied = new ConcurrentHashMap<>();

    /** Limits how many large replies are read at once, since together they could fill the heap. */
    private final Semaphore largeReplies = new Semaphore(2);

    public Http(Transport transport) {
        this.transport = transport;
        this.client = transport
                .tls()
                .applyTo(new OkHttpClient.Builder())
                .callTimeout(transport.timeout())
                .connectTimeout(LONGEST_CONNECT)
                .readTimeout(Duration.ZERO)
                .writeTimeout(Duration.ZERO)
                .followRedirects(false) // a redirect would take the token along
                .protocols(List.of(Protocol.HTTP_1_1))
                .connectionPool(new ConnectionPool(IDLE_CONNECTIONS, 2, TimeUnit.MINUTES))
                .proxy(Proxy.NO_PROXY)
                .build();
    }

    /** Throws {@link CloudException} unless a whole reply, of any status, comes in time. */
    public Reply send(Request request) {
        Optional<ProxyUrl> proxy = transport.proxies().to(request.url());
        String peer = "%s at %s%s"
                .formatted(
                        request.service(),
                        request.url().getAuthority(),
                        proxy.map(via -> " (through proxy " + via + ")").orElse(""));
        OkHttpClient sender = proxy.map(this::through).orElse(client);
        try (Response response = sender.newCall(toOkHttp(request)).execute()) {
            return new Reply(response.code(), response.headers(), read(response.body(), peer));
        } catch (IOException e) {
            CloudException failure = NetworkFault.explain(e, peer, transport);
            if (failure.kind() == Kind.TIMEOUT) {
                // A firewall that forgot this connection has forgotten the idle ones too.
                client.connectionPool().evictAll();
            }
            throw failure;
        } catch (IllegalArgumentException e) {
            // OkHttp's message would quote the header, which may be a token.
            throw new CloudException(
                    Kind.MALFORMED,
                    "a header of the exchange with %s is not valid HTTP. Check the credentials for stray characters."
                            .formatted(peer));
        }
    }

    /** Threads for work that waits for this cloud. They end when it is closed. */
    public Executor background() {
        return client.dispatcher().executorService();
    }

    @Override
    public void close() {
        client.dispatcher().cancelAll();
        client.dispatcher().executorService().shutdownNow();
        client.connectionPool().evictAll();
    }

    private OkHttpClient through(ProxyUrl proxy) {
        return proxied.computeIfAbsent(
                proxy,
                unused -> proxy.applyTo(client.newBuilder(), client::sslSocketFactory)
                        .build());
    }

    private static okhttp3.Request toOkHttp(Request request) {
        var sent = new okhttp3.Request.Builder().url(request.url().toString()).header("User-Agent", "nodeaddr");
        request.headers().forEach(sent::header);
        sent.removeHeader("Accept-Encoding"); // OkHttp then decompresses, and the size limit counts what that gives
        boolean hasBody = !request.method().equals("GET");
        return sent.method(
                        request.method(),
                        hasBody ? RequestBody.create(request.body().getBytes(UTF_8)) : null)
                .build();
    }

    private ByteString read(ResponseBody body, String peer) throws IOException {
        BufferedSource source = body.source();
        if (body.contentLength() > LARGEST_REPLY || (source.request(SMALL_REPLY) && isTooLarge(source))) {
            throw new CloudException(
                    Kind.MALFORMED,
                    "the reply from %s is larger than the limit of %d MiB. Check the URL, and any proxy in front of it."
                            .formatted(peer, LARGEST_REPLY / MIB));
        }
        return source.readByteString();
    }

    private boolean isTooLarge(BufferedSource source) throws IOException {
        largeReplies.acquireUninterruptibly(); // the timeouts of those who hold it bound the wait
        try {
            return source.request(LARGEST_REPLY + 1);
        } finally {
            largeReplies.release();
        }
    }
}
