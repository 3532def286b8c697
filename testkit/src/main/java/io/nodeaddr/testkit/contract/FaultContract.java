package io.nodeaddr.testkit.contract;

import static io.nodeaddr.testkit.Clouds.find;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The faults of networks and clouds that every cloud must survive. It goes with {@code CloudContract}. */
public abstract class FaultContract {
    private static final Duration LONG_TIMEOUT = Duration.ofSeconds(20);

    private FakeCloud fake;
    private final List<Cloud> clouds = new ArrayList<>();

    protected abstract FakeCloud startFake();

    /** Connects with the fake's settings and these variables, such that a request times out after this long. */
    protected abstract Cloud connect(FakeCloud fake, Map<String, String> variables, Duration timeout);

    /** Gives a cloud that has logged in, and whose token is still valid but due for renewal. */
    protected abstract Cloud connectWithRenewalDue(FakeCloud fake);

    /** A page of the right shape for this request, which lists nothing and names a next page by this cursor. */
    protected abstract Reply emptyPage(Request request, String cursor);

    @BeforeEach
    void start() {
        fake = startFake();
    }

    /** Room for a request about a few instances, and not for one about a hundred. */
    protected int shortRequest() {
        return 700;
    }

    @AfterEach
    void stop() {
        clouds.forEach(Cloud::close);
        fake.close();
    }

    @ParameterizedTest
    @CsvSource({"first-is-dead.test, 127.0.0.1", "only-ipv6-answers.test, ::1"})
    void everyAddressOfAHostNameIsTried(String host, String answering) throws IOException {
        assertThat(System.getProperty("jdk.net.hosts.file"))
                .as("the file with these names")
                .isNotNull();
        try (Relay relay = new Relay(answering, fake.url(), Relay.Handshake.NONE)) {
            fake.standBehind("http://" + host + ":" + relay.port());

            assertAllFound(find(connect(), fleet(1)));
        }
    }

    @Test
    void forgottenConnectionsCostOneTimeoutInAll() throws IOException {
        try (Relay firewall = new Relay("127.0.0.1", fake.url(), Relay.Handshake.NONE)) {
            fake.standBehind("http://127.0.0.1:" + firewall.port());
            Cloud cloud = connect(fake.environment(), Duration.ofSeconds(4));
            List<NodeIdentity> nodes = fleet(8);
            fake.fault((request, reply) -> reply.after(Duration.ofMillis(300)));
            nodes.stream()
                    .map(node -> CompletableFuture.runAsync(() -> find(cloud, node), task -> new Thread(task).start()))
                    .toList()
                    .forEach(CompletableFuture::join);
            fake.heal();
            assertThat(firewall.forget()).isGreaterThan(4);

            assertThat(find(cloud, nodes.get(0))).isInstanceOf(Lookup.Unknown.class);
            assertThat(find(cloud, nodes.get(0))).isInstanceOf(Lookup.Found.class);
        }
    }

    @Test
    void aGiantReplyIsUnknown() {
        Reply giant = Reply.html(200, " ".repeat(17 << 20));
        failAfterLogin((request, reply) -> giant);

        assertAllUnknown(find(connect(), fleet(1)), "larger than the limit of 16 MiB");
    }

    @Test
    void pagesWithoutEndAreUnknown() {
        AtomicInteger cursor = new AtomicInteger();
        failAfterLogin((request, reply) -> emptyPage(request, String.valueOf(cursor.incrementAndGet())));

        assertAllUnknown(find(connect(), List.of(withoutProviderId(fleet(1).get(0)))), "do not end");
    }

    @Test
    void aValidTokenServesWhileItsRenewalHangs() throws InterruptedException {
        List<NodeIdentity> nodes = fleet(3);
        Cloud cloud = connectWithRenewalDue(fake);
        clouds.add(cloud);
        CountDownLatch renewing = new CountDownLatch(1);
        CountDownLatch served = new CountDownLatch(1);
        AtomicBoolean waitedFor = new AtomicBoolean();
        fake.fault((request, reply) -> {
            if (fake.isLogin(request)) {
                renewing.countDown();
                waitedFor.compareAndSet(false, !Uninterruptibles.awaitUninterruptibly(served, Duration.ofSeconds(10)));
            }
            return reply;
        });

        assertAllFound(find(cloud, nodes));
        assertThat(renewing.await(20, TimeUnit.SECONDS)).as("a renewal began").isTrue();
        assertAllFound(find(cloud, nodes));

        assertThat(waitedFor).isFalse();
        served.countDown();
    }

    /** The first instance is no Node's, and fails each list that would show it. */
    @Test
    void nodesAreServedWhereAListFails() {
        List<NodeIdentity> nodes = fleet(40);
        failAfterLogin((request, reply) -> mentions(reply.body(), nodes.get(0)) ? Reply.json(500, Map.of()) : reply);

        assertAllFound(find(connect(), nodes.subList(1, nodes.size())));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRequestThatIsTooLongShrinksTheBatch(boolean byProviderId) {
        List<NodeIdentity> nodes = fleet(120).stream()
                .map(node -> byProviderId ? node : withoutProviderId(node))
                .toList();
        failAfterLogin(
                (request, reply) -> request.target().length() + request.body().length() > shortRequest()
                        ? Reply.html(414, "Too Long")
                        : reply);

        assertAllFound(find(connect(), nodes));
    }

    @ParameterizedTest
    @CsvSource({"4, 0", "4, 120", "60, 0", "60, 120"})
    void instancesThatFailEachCallHoldNoOther(int size, String retryAfter) {
        List<NodeIdentity> nodes = fleet(size + 1);
        List<NodeIdentity> broken = List.of(nodes.get(0), nodes.get(size - 1));
        Reply failure = Reply.json(503, Map.of()).withHeader("Retry-After", retryAfter);
        failAfterLogin((request, reply) ->
                broken.stream().anyMatch(node -> mentions(reply.body(), node)) ? failure : reply);
        Cloud cloud = connect();

        Map<NodeIdentity, Lookup> answers = find(cloud, nodes.subList(0, size));

        assertThat(broken).extracting(answers::remove).hasOnlyElementsOfType(Lookup.Unknown.class);
        assertAllFound(answers);
        assertAllFound(find(cloud, List.of(nodes.get(size))));
    }

    @Test
    void throttlingOfOneInstanceHoldsNoOther() {
        List<NodeIdentity> nodes = fleet(2);
        Reply throttled = fake.throttled().withHeader("Retry-After", "120");
        failAfterLogin((request, reply) -> mentions(reply.body(), nodes.get(0)) ? throttled : reply);
        Cloud cloud = connect();

        assertAllUnknown(find(cloud, nodes.subList(0, 1)), "throttling");
        assertAllFound(find(cloud, nodes.subList(1, 2)));
    }

    @Test
    void aHostNameMayHaveAnUnderscore() throws IOException {
        try (Relay relay = new Relay("127.0.0.1", fake.url(), Relay.Handshake.NONE)) {
            fake.standBehind("http://under_score.test:" + relay.port());

            assertAllFound(find(connect(), fleet(1)));
        }
    }

    @ParameterizedTest
    @CsvSource({"http, the proxy refused the login", "https, the proxy refused the login", "socks5, a proxy refused it"
    })
    void aProxyWithAPasswordWorksOverHttps(String scheme, String refusal, @TempDir Path folder) throws Exception {
        Map<String, String> variables = new HashMap<>(fake.environment());
        List<NodeIdentity> nodes = fleet(1);
        TlsProxy tunnels = new TlsProxy(folder, "me:p@ss");
        variables.put(
                "SSL_CERT_FILE",
                Files.writeString(folder.resolve("ca.pem"), tunnels.pem()).toString());
        try (Relay proxy = new Relay("127.0.0.1", fake.url(), tunnels.speaking(scheme))) {
            fake.standBehind("https://" + TlsProxy.HOST);

            variables.put("HTTPS_PROXY", scheme + "://me:p%40ss@127.0.0.1:" + proxy.port());
            assertAllFound(find(connect(variables, LONG_TIMEOUT), nodes));
            assertThat(fake.requests())
                    .allMatch(request -> request.header("Proxy-Authorization").isEmpty());

            variables.put("HTTPS_PROXY", scheme + "://me:" + FakeCloud.SECRET + "@127.0.0.1:" + proxy.port());
            assertAllUnknown(find(connect(variables, LONG_TIMEOUT), nodes), refusal);
        }
    }

    @Test
    void aPrivateCaIsTrustedOnceItIsAmongTheSystemsRoots(@TempDir Path folder) throws Exception {
        Map<String, String> variables = new HashMap<>(fake.environment());
        List<NodeIdentity> nodes = fleet(1);
        TlsProxy tunnels = new TlsProxy(folder, "me:pass");
        Files.writeString(folder.resolve("ca.pem"), tunnels.pem());
        try (Relay proxy = new Relay("127.0.0.1", fake.url(), tunnels.speaking("http"))) {
            fake.standBehind("https://" + TlsProxy.HOST);
            variables.put("HTTPS_PROXY", "me:pass@under_score.test:" + proxy.port());
            assertAllUnknown(find(connect(variables, LONG_TIMEOUT), nodes), "not from a trusted CA");

            variables.put("SSL_CERT_DIR", folder.toString());
            assertAllFound(find(connect(variables, LONG_TIMEOUT), nodes));
        }
    }

    private Cloud connect() {
        return connect(fake.environment(), LONG_TIMEOUT);
    }

    private Cloud connect(Map<String, String> variables, Duration timeout) {
        Cloud cloud = connect(fake, variables, timeout);
        clouds.add(cloud);
        return cloud;
    }

    private void failAfterLogin(BiFunction<Request, Reply, Reply> fault) {
        fake.fault((request, reply) -> fake.isLogin(request) ? reply : fault.apply(request, reply));
    }

    private List<NodeIdentity> fleet(int size) {
        return IntStream.range(0, size)
                .mapToObj(number -> fake.add(Machine.worker(number)))
                .map(machine -> new NodeIdentity(fake.nodeName(machine), fake.providerId(machine), ""))
                .toList();
    }

    private static NodeIdentity withoutProviderId(NodeIdentity node) {
        return new NodeIdentity(node.name(), "", "");
    }

    /** By the last part of its providerID. */
    private static boolean mentions(String text, NodeIdentity node) {
        String id = node.providerId().substring(node.providerId().lastIndexOf('/') + 1);
        return Pattern.compile(Pattern.quote(id) + "\\b").matcher(text).find();
    }

    private static void assertAllFound(Map<NodeIdentity, Lookup> answers) {
        assertThat(answers.values()).hasOnlyElementsOfType(Lookup.Found.class);
    }

    private static void assertAllUnknown(Map<NodeIdentity, Lookup> answers, String cause) {
        assertThat(answers.values())
                .allSatisfy(lookup -> assertThat(lookup)
                        .isInstanceOfSatisfying(
                                Lookup.Unknown.class,
                                unknown -> assertThat(unknown.cause()).contains(cause)));
    }
}
