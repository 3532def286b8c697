package io.nodeaddr.openstack;

import static io.nodeaddr.testkit.FakeCloud.SECRET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import com.sun.net.httpserver.HttpServer;
import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.testkit.Clouds;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.openstack.FakeOpenStack;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

class KeystoneTest {
    @RegisterExtension
    static final Rig rig = new Rig();

    private final FakeOpenStack fake = rig.fake;

    @Test
    void concurrentCallsShareOneLoginAfterARevocation() {
        List<NodeIdentity> nodes = rig.fleet(10).stream().map(rig::byId).toList();
        Cloud cloud = rig.connect();
        assertThat(fake.requests()).isEmpty();
        cloud.logIn();
        fake.revokeTokens();
        fake.fault((request, reply) -> fake.isLogin(request) ? reply.after(Duration.ofMillis(100)) : reply);

        assertThat(Clouds.find(cloud, nodes).values()).hasOnlyElementsOfType(Lookup.Found.class);
        assertThat(rig.requestsTo("/auth/tokens")).hasSize(2);
    }

    @Test
    void aServiceThatRefusesEveryTokenGetsOneMore() {
        rig.replace("/servers", Reply.json(401, Map.of()));

        assertThat(Rig.causeOf(rig.find(rig.byId(fake.add(Machine.worker(0))))))
                .contains("Nova", "refuses a new token");
        assertThat(rig.requestsTo("/servers")).hasSize(2);
    }

    @Test
    void aWrongPasswordIsSentOnce() {
        Cloud cloud = Rig.connect(fake.conf().replace(SECRET, "mistyped"), Map.of());

        assertThatThrownBy(cloud::logIn)
                .hasMessageContaining("the password of user \"nodeaddr\"")
                .hasMessageNotContaining("mistyped");
        assertThat(Rig.causeOf(Clouds.find(cloud, rig.byId(Machine.worker(0))))).contains("refused by Keystone");
        assertThat(fake.requests()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            region = regionone | the catalog has no network endpoint for region "regionone". Set it to one of: RegionOne.
            os-endpoint-type = admin | the catalog has no network endpoint for os-endpoint-type "admin". Set it to one of: internal, public.
            """)
    void saysWhatTheCatalogHas(String line, String message) {
        assertThatThrownBy(Rig.connect(fake.conf() + line, Map.of())::logIn).hasMessage(message);
    }

    @Test
    void anEndpointThatIsNotHttpFailsNoLogin() {
        rig.edit(
                "type",
                "identity",
                service -> service.withArray("endpoints").addObject().put("url", "wss://zaqar.test:9000"));

        assertThat(rig.connect().logIn()).startsWith("user \"nodeaddr\" in project \"cluster\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/compute/v3", "/v1.1/project"})
    void passesOverAnEndpointOfAnotherMajorVersion(String path) {
        rig.edit(
                "type",
                "compute",
                service -> service.withArray("endpoints")
                        .insertObject(0)
                        .put("interface", "public")
                        .put("region", "RegionOne")
                        .put("url", fake.url() + path));

        assertThat(rig.find(rig.byId(fake.add(Machine.worker(0))))).isInstanceOf(Lookup.Found.class);
    }

    private void addSecondRegion() {
        rig.edit(
                "type",
                "compute",
                service -> service.withArray("endpoints")
                        .addObject()
                        .put("interface", "public")
                        .put("region", "Two")
                        .put("url", fake.url()));
    }

    /** Among 20 others, the Nodes are found from a listing. */
    @ParameterizedTest
    @CsvSource({"0, worker-90", "0, worker-90.novalocal", "20, worker-90", "20, worker-90.novalocal"})
    void inARegionThatWasNotNamedTheSystemUuidOverrulesAName(int others, String name) {
        Machine server = fake.add(Machine.worker(90));
        NodeIdentity own = new NodeIdentity(name, "", server.uuid().toString());
        NodeIdentity namesake = new NodeIdentity(name, "", new UUID(1, 1).toString());
        NodeIdentity withoutUuid = new NodeIdentity(name, "", "");
        List<NodeIdentity> nodes = Stream.concat(
                        rig.fleet(others).stream().map(rig::byId), Stream.of(own, namesake, withoutUuid))
                .toList();
        Cloud inOnlyRegion = Rig.connect(fake.conf() + "region =", Map.of());
        assertThat(Clouds.find(inOnlyRegion, nodes).values()).hasOnlyElementsOfType(Lookup.Found.class);
        assertThat(inOnlyRegion.warnings()).isEmpty();
        addSecondRegion();

        Map<NodeIdentity, Lookup> answers = Clouds.find(Rig.connect(fake.conf() + "region =", Map.of()), nodes);

        assertThat(answers.get(own)).isInstanceOf(Lookup.Found.class);
        assertThat(answers.get(withoutUuid)).isInstanceOf(Lookup.Found.class);
        assertThat(answers.get(namesake))
                .asString()
                .contains("Missing", server.uuid().toString(), "Set region");
        assertThat(Clouds.find(rig.connect(), nodes).values()).hasOnlyElementsOfType(Lookup.Found.class);
    }

    @Test
    void saysWhichRegionItTookWhereNoneIsNamed() {
        addSecondRegion();
        Cloud cloud = Rig.connect(fake.conf() + "region =", Map.of());
        String taken = "region \"RegionOne\" (the first of \"RegionOne\", \"Two\" in the catalog";

        assertThat(cloud.logIn()).contains(taken);
        assertThat(Clouds.find(cloud, rig.byId(Machine.worker(0)))).asString().contains("Missing", taken);
        assertThat(Clouds.find(cloud, new NodeIdentity("absent", "", "")))
                .asString()
                .contains("Missing", taken);
        assertThat(cloud.warnings()).singleElement().asString().contains(taken, "Set region");
    }

    @Test
    void logsARegionThatItTookOnceAndNotWithEachToken() {
        addSecondRegion();
        Logger logger = (Logger) LoggerFactory.getLogger("io.nodeaddr.openstack");
        ListAppender<ILoggingEvent> log = new ListAppender<>();
        log.start();
        logger.setLevel(Level.WARN);
        logger.addAppender(log);
        try {
            Cloud cloud = Rig.connect(fake.conf() + "region =", Map.of());
            cloud.logIn();
            fake.revokeTokens();
            assertThat(Clouds.find(cloud, rig.byId(fake.add(Machine.worker(0)))))
                    .isInstanceOf(Lookup.Found.class);

            assertThat(log.list).singleElement().asString().contains("WARN", "RegionOne", "Set region");
        } finally {
            logger.detachAppender(log);
        }
    }

    @Test
    void usesTheChosenInterface() {
        rig.edit("interface", "public", endpoint -> endpoint.put("url", fake.url() + "/elsewhere"));
        NodeIdentity node = rig.byId(fake.add(Machine.worker(0)));

        assertThat(rig.find(node)).isInstanceOf(Lookup.Unknown.class);
        assertThat(Clouds.find(Rig.connect(fake.conf() + "os-endpoint-type = internal", Map.of()), node))
                .isInstanceOf(Lookup.Found.class);
    }

    @Test
    void aReplyThatRepeatsTheSecretIsNotQuoted() {
        rig.replace("/auth/tokens", Reply.json(400, Map.of("error", Map.of("message", SECRET + " is too long"))));

        assertThatThrownBy(rig.connect()::logIn)
                .hasMessageContaining("HTTP 400")
                .hasMessageNotContaining(SECRET);
    }

    @Test
    void followsNoRedirect() {
        rig.replace("/networks", Reply.html(307, "").withHeader("Location", fake.url() + "/elsewhere"));

        assertThatThrownBy(rig.connect()::networks).hasMessageContaining("redirect");
        assertThat(rig.requestsTo("/elsewhere")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"?marker=same", "?limit=1", "?marker=%"})
    void aNextLinkThatLeadsNowhereIsAFailure(String link) {
        rig.replace(
                "/networks",
                Reply.json(
                        200,
                        Map.of("networks", List.of(), "networks_links", List.of(Map.of("rel", "next", "href", link)))));

        assertThatThrownBy(rig.connect()::networks)
                .isInstanceOf(CloudException.class)
                .hasMessageFindingMatch("no valid href|go round in a circle");
    }

    @Test
    void namesThePermissionThatIsMissing() {
        fake.add(Machine.worker(0));
        rig.replace("/floatingips", fake.forbidden());

        assertThat(rig.connect().checkPermissions().stream().flatMap(each -> each.problem().stream()))
                .singleElement()
                .asString()
                .startsWith("the policy of Neutron refused get_floatingip.");
    }

    @Test
    void theTimeoutCoversTheBody() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(201, 100);
            exchange.getResponseBody().write('{');
            exchange.getResponseBody().flush();
        });
        server.start();
        try {
            String conf = fake.conf()
                    .replace(
                            fake.url(),
                            "http://localhost:" + server.getAddress().getPort());
            assertThatThrownBy(Rig.connect(conf + "[Metadata]\nrequest-timeout = 500ms", Map.of())::logIn)
                    .hasMessageStartingWith("no whole reply came from Keystone");
        } finally {
            server.stop(0);
        }
    }
}
