package io.nodeaddr.controller.kube;

import com.google.common.primitives.Ints;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.nodeaddr.controller.kube.ClusterException.Kind;
import io.nodeaddr.core.UserFacingException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import tools.jackson.core.JacksonException;

/** A connection to the API server whose failures name their cause and the fix. */
public final class KubeApi implements AutoCloseable {
    private static final Duration READ_TIMEOUT = Duration.ofSeconds(30);
    private static final Duration WRITE_TIMEOUT = Duration.ofSeconds(10);

    /** How long, in all, one read waits for an API server that asks it to come back later. */
    private static final Duration MAX_RETRY_WAIT = Duration.ofMinutes(1);

    /** A write needs only the new version back, and not the Node with its fifty images. */
    private static final String METADATA_ONLY =
            "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json";

    private final KubernetesClient client;
    private final KubeHttp http;
    private final String server;
    private final List<Runnable> onClose = new CopyOnWriteArrayList<>();

    /** Makes no call yet, but runs a credential plugin. */
    public KubeApi(KubeConfig kubeConfig) {
        server = kubeConfig.server();
        Config config = Config.empty();
        config.setMasterUrl(server);
        // The controller decides anew before each retry. A blind repeat could outlive the Lease.
        config.setRequestRetryBackoffLimit(0);
        config.setRequestTimeout((int) READ_TIMEOUT.toMillis());
        try {
            http = new KubeHttp(kubeConfig, config);
        } catch (UserFacingException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new UserFacingException(
                    "the TLS settings for the API server cannot be used (%s). Check the kubeconfig with kubectl."
                            .formatted(ApiErrors.rootCause(e)));
        }
        client = new KubernetesClientBuilder()
                .withConfig(config)
                .withKubernetesSerialization(new WatchEventReader())
                .withHttpClientFactory(http)
                .build();
    }

    KubernetesClient client() {
        return client;
    }

    /** The same connections, with another deadline for each request. */
    KubernetesClient client(Duration timeout) {
        return client.newClient(
                        new RequestConfigBuilder(client.getConfiguration().getRequestConfig())
                                .withRequestTimeout(Ints.saturatedCast(timeout.toMillis()))
                                .build())
                .adapt(KubernetesClient.class);
    }

    /** Hands the reply to the parser while it arrives. Asks again after each Retry-After, as kubectl does. */
    <T> T read(RbacRule rule, String path, Function<InputStream, T> parser) {
        Request request = request(path, "application/json").build();
        Duration waited = Duration.ZERO;
        while (true) {
            try {
                return exchange(
                        rule,
                        request,
                        READ_TIMEOUT,
                        reply -> parser.apply(reply.body().byteStream()));
            } catch (ClusterException e) {
                waited = waited.plus(e.retryAfter());
                if (e.retryAfter().isZero() || waited.compareTo(MAX_RETRY_WAIT) > 0) {
                    throw e;
                }
                pause(e.retryAfter());
            }
        }
    }

    /** Any status may be the kubelet's own, so none is a failure. */
    ProxyReply proxy(String path, Duration timeout) {
        Request request = request(path, "*/*")
                .tag(KubeHttp.Proxied.class, KubeHttp.Proxied.TO_A_KUBELET)
                .build();
        try (Response reply = http.execute(request, timeout)) {
            return ProxyReply.of(reply);
        } catch (InterruptedIOException e) {
            return ProxyReply.TIMEOUT;
        } catch (IOException e) {
            throw explain(RbacRule.CALL_KUBELETS, e);
        }
    }

    /** Sends JSON once, and returns the metadata of the result as JSON. */
    byte[] send(RbacRule rule, String method, String path, MediaType contentType, byte[] body) {
        Request request = request(path, METADATA_ONLY)
                .method(method, RequestBody.create(body, contentType))
                .build();
        return exchange(rule, request, WRITE_TIMEOUT, reply -> reply.body().bytes());
    }

    ClusterException explain(RbacRule rule, Throwable failure) {
        return ApiErrors.explain(rule, server, failure);
    }

    void onClose(Runnable action) {
        onClose.add(action);
    }

    static void pause(Duration time) {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ClusterException(Kind.UNAVAILABLE, "the call was cancelled.");
        }
    }

    private <T> T exchange(RbacRule rule, Request request, Duration timeout, ReplyReader<T> reader) {
        try (Response reply = http.execute(request, timeout)) {
            if (!reply.isSuccessful()) {
                throw ApiErrors.refusal(rule, reply);
            }
            return reader.read(reply);
        } catch (IOException | JacksonException e) {
            throw explain(rule, e);
        }
    }

    private Request.Builder request(String path, String accepted) {
        return new Request.Builder().url(server + path).header("Accept", accepted);
    }

    @Override
    public void close() {
        onClose.forEach(Runnable::run);
        client.close();
    }

    private interface ReplyReader<T> {
        T read(Response reply) throws IOException;
    }
}
