package io.nodeaddr.testkit;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.any;
import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;
import static java.util.Objects.requireNonNullElse;

import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.core.WireMockConfiguration;
import com.github.tomakehurst.wiremock.extension.ResponseDefinitionTransformerV2;
import com.github.tomakehurst.wiremock.http.HttpHeader;
import com.github.tomakehurst.wiremock.http.ResponseDefinition;
import com.github.tomakehurst.wiremock.stubbing.ServeEvent;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A cloud's API on loopback, served by WireMock from a changeable set of {@link Machine}s. Like the real ones it pages,
 * filters, and lists in an arbitrary order.
 */
public abstract class FakeCloud implements AutoCloseable {
    /** The password or key of every fake cloud. Tests look for it in output. */
    public static final String SECRET = "s3cr3t-of-the-fake-cloud";

    /** Each machine has a tag, label or metadata item of this key, with its {@link Machine#companyName}. */
    public static final String NAME_TAG = "company-name";

    private final Map<UUID, Machine> machines = new ConcurrentSkipListMap<>();
    private final Queue<Request> requests = new ConcurrentLinkedQueue<>();
    private final WireMockServer server;
    private volatile BiFunction<Request, Reply, Reply> fault = (request, reply) -> reply;
    private volatile int pageSize = 1000;
    private volatile @Nullable String frontEnd;

    protected FakeCloud() {
        server = new WireMockServer(WireMockConfiguration.options()
                .bindAddress("127.0.0.1")
                .dynamicPort()
                .http2PlainDisabled(true)
                .gzipDisabled(true)
                .containerThreads(48)
                .disableRequestJournal()
                .templatingEnabled(false)
                .extensions(new Dispatcher()));
        server.start();
        server.stubFor(any(anyUrl()).willReturn(aResponse()));
    }

    /** The value of {@code --cloud-provider}. */
    public abstract String provider();

    /** A cloud.conf that reaches this cloud and no other host. A test appends its {@code [Networking]} section. */
    public abstract String conf();

    /** The variables that the provider needs beside {@link #conf}. */
    public abstract Map<String, String> environment();

    public abstract String providerId(Machine machine);

    /** The name under which the machine's kubelet registers, by this cloud's convention. */
    public abstract String nodeName(Machine machine);

    /** A second machine with the same node name. */
    public abstract Machine twinOf(Machine machine);

    /** How this cloud says "slow down". */
    public abstract Reply throttled();

    /** How this cloud says that the login lacks a permission. */
    public abstract Reply forbidden();

    /** Whether the request fetches credentials, and no facts. */
    public abstract boolean isLogin(Request request);

    /** Whether the request asks for any page but the first. */
    public abstract boolean isLaterPage(Request request);

    protected abstract Reply answer(Request request);

    public final String url() {
        return requireNonNullElse(frontEnd, "http://127.0.0.1:" + server.port());
    }

    /** Makes {@link #url}, and with it the settings and any catalog, name a relay that stands in front of this cloud. */
    public final void standBehind(String url) {
        frontEnd = url;
    }

    /** Adds the machine, or replaces the one with its UUID. */
    public final Machine add(Machine machine) {
        Machine former = machines.put(machine.uuid(), machine);
        if (former != null) {
            replaced(former, Optional.of(machine));
        }
        return machine;
    }

    public final void remove(Machine machine) {
        machines.remove(machine.uuid());
        replaced(machine, Optional.empty());
    }

    /** For a cloud that keeps a history. The present machine is empty if it was removed. */
    protected void replaced(Machine former, Optional<Machine> present) {}

    /** A live view, in the order of their UUIDs. */
    public final Collection<Machine> machines() {
        return Collections.unmodifiableCollection(machines.values());
    }

    protected final Optional<Machine> machine(UUID uuid) {
        return Optional.ofNullable(machines.get(uuid));
    }

    /** The most resources in one reply, whatever the client asks for. */
    public final void pageSize(int most) {
        pageSize = most;
    }

    protected final int pageSize() {
        return pageSize;
    }

    /** Passes each request and its right reply through {@code replace}, until {@link #heal}. */
    public final void fault(BiFunction<Request, Reply, Reply> replace) {
        fault = replace;
    }

    public final void heal() {
        fault((request, reply) -> reply);
    }

    /** Every request since the start, or since {@link #forgetRequests}. */
    public final List<Request> requests() {
        return List.copyOf(requests);
    }

    public final void forgetRequests() {
        requests.clear();
    }

    @Override
    public void close() {
        server.stop();
    }

    private final class Dispatcher implements ResponseDefinitionTransformerV2 {
        @Override
        public String getName() {
            return "fake-cloud";
        }

        @Override
        public ResponseDefinition transform(ServeEvent event) {
            var received = event.getRequest();
            Map<String, String> headers = new HashMap<>();
            for (HttpHeader header : received.getHeaders().all()) {
                headers.put(header.key().toLowerCase(Locale.ROOT), header.firstValue());
            }
            Request request =
                    Request.of(received.getMethod().getName(), received.getUrl(), headers, received.getBodyAsString());
            requests.add(request);
            Reply reply = fault.apply(request, answer(request));
            ResponseDefinitionBuilder response =
                    aResponse().withStatus(reply.status()).withBody(reply.body());
            reply.headers().forEach(response::withHeader);
            if (!reply.delay().equals(Duration.ZERO)) {
                response.withFixedDelay(Math.toIntExact(reply.delay().toMillis()));
            }
            return response.build();
        }
    }
}
