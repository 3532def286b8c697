package io.nodeaddr.testkit.contract;

import static io.nodeaddr.testkit.Clouds.describe;
import static io.nodeaddr.testkit.Clouds.find;
import static io.nodeaddr.testkit.Clouds.inOrder;
import static io.nodeaddr.testkit.Clouds.instanceOf;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.CloudConfig;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudProvider;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.testkit.Clouds;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Machine.Port;
import io.nodeaddr.testkit.Reply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every {@link Cloud} promises. A cloud joins by extending this with its provider and its {@link FakeCloud}. */
public abstract class CloudContract {
    private static final Duration TIMEOUT = Duration.ofSeconds(2);

    private FakeCloud fake;
    private Cloud cloud;

    protected abstract FakeCloud startFake();

    protected abstract CloudProvider provider();

    /** Connects with {@link Clouds#connect}, such that a request times out after this long. */
    protected abstract Cloud connect(FakeCloud fake, Duration timeout);

    /** False for a cloud that has no way to route a range to a NIC. */
    protected boolean routesRanges() {
        return true;
    }

    @BeforeEach
    void start() {
        fake = startFake();
        cloud = connect(fake, TIMEOUT);
    }

    /** False for a cloud that binds no public address to a private one. */
    protected boolean translatesAddresses() {
        return true;
    }

    /** The calls that a search for 300 Nodes may take, the login included. */
    protected int mostCalls() {
        return 15;
    }

    @AfterEach
    void stop() {
        cloud.close();
        fake.close();
    }

    @Test
    void reportsEveryNicInOrderWithItsAddresses() {
        Machine machine = fake.add(Machine.named(
                "ctl03",
                Port.on("zeta", "192.168.10.94").withPublic("10.13.250.32"),
                Port.on("alpha", "172.16.10.112", "2001:db8::5").routing("10.244.0.0/28")));

        Instance instance = instanceOf(find(cloud, byId(machine)));

        assertThat(describe(instance))
                .containsExactly(
                        "192.168.10.94" + via("10.13.250.32"),
                        "172.16.10.112 2001:db8::5" + (routesRanges() ? " routes 10.244.0.0/28" : ""));
        assertThat(inOrder(instance).get(0).network().names()).contains("zeta").doesNotContain("alpha");
        assertThat(inOrder(instance).get(1).network().names()).contains("alpha");
        assertThat(instance.providerId()).isEqualTo(fake.providerId(machine));
        assertThat(instance.names().proven()).contains(fake.nodeName(machine));
        Instance.Placement placement = instance.placement();
        assertThat(List.of(placement.instanceType(), placement.zone(), placement.region()))
                .doesNotContain("");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 60})
    void reportsANameTagOnlyWhenAskedForIt(int size) {
        List<Machine> fleet = fleet(size);
        List<NodeIdentity> nodes = fleet.stream().map(this::byId).toList();
        assertThat(find(cloud, nodes).values())
                .extracting(lookup -> instanceOf(lookup).names().tagged())
                .containsOnly("");

        CloudConfig config = provider().read(Clouds.file(provider(), fake.conf()), new Environment(fake.environment()));
        if (config.hasTags()) {
            try (Cloud tagging = config.connect(CloudCalls.unobserved(), FakeCloud.NAME_TAG)) {
                Map<NodeIdentity, Lookup> answers = find(tagging, nodes);
                assertThat(fleet)
                        .allSatisfy(machine -> assertThat(instanceOf(requireNonNull(answers.get(byId(machine))))
                                        .names()
                                        .tagged())
                                .isEqualTo(machine.companyName()));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 60})
    void findsNodesByIdAndByNameAcrossPages(int size) {
        fake.pageSize(2);
        List<Machine> fleet = fleet(size);
        fake.add(Machine.worker(1000));

        assertAllRight(fleet, find(cloud, fleet.stream().map(this::byId).toList()), false);
        Map<NodeIdentity, Lookup> named =
                find(cloud, fleet.stream().map(this::byName).toList());
        for (Machine machine : fleet) {
            assertThat(instanceOf(Objects.requireNonNull(named.get(byName(machine))))
                            .providerId())
                    .isEqualTo(fake.providerId(machine));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 60})
    void oneMissingOrAmbiguousNodeSpoilsNoOther(int size) {
        List<Machine> fleet = fleet(size);
        Machine twin = fake.add(Machine.worker(900));
        fake.add(fake.twinOf(twin));
        List<NodeIdentity> nodes =
                new ArrayList<>(fleet.stream().map(this::byId).toList());
        nodes.addAll(List.of(byId(Machine.worker(901)), byName(Machine.worker(902)), byName(twin)));

        Map<NodeIdentity, Lookup> answers = find(cloud, nodes);

        assertAllRight(fleet, answers, false);
        assertThat(answers.get(byId(Machine.worker(901)))).isInstanceOf(Lookup.Missing.class);
        assertThat(answers.get(byName(Machine.worker(902)))).isInstanceOf(Lookup.Missing.class);
        assertThat(answers.get(byName(twin)))
                .isInstanceOfSatisfying(
                        Lookup.Ambiguous.class,
                        both -> assertThat(both.instanceIds()).hasSize(2));
    }

    @Test
    void callsDoNotGrowWithNodes() {
        List<Machine> fleet = fleet(300);

        assertAllRight(fleet, find(cloud, fleet.stream().map(this::byId).toList()), false);
        assertThat(fake.requests()).hasSizeLessThanOrEqualTo(mostCalls());
    }

    @Test
    void eachAnswerIsFresh() {
        Machine machine = fake.add(Machine.worker(0));
        find(cloud, byId(machine));
        fake.add(machine.withPorts(Port.on("storage", "10.40.0.4")));

        Instance instance = instanceOf(find(cloud, byId(machine)));

        assertThat(describe(instance)).containsExactly("10.40.0.4");
        assertThat(instance.nics().get(0).network().isCalled("storage")).isTrue();
    }

    @Test
    void ridesOutBriefThrottling() {
        List<Machine> fleet = fleet(1);
        AtomicInteger refusals = new AtomicInteger(2);
        fake.fault((request, reply) ->
                !fake.isLogin(request) && refusals.getAndDecrement() > 0 ? fake.throttled() : reply);

        assertAllRight(fleet, find(cloud, List.of(byId(fleet.get(0)))), false);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 60})
    void aReplyOfTheWrongShapeIsUnknownAndNeverMissing(int size) {
        List<Machine> fleet = fleet(size);
        List<NodeIdentity> nodes = Stream.concat(fleet.stream().map(this::byId), Stream.of(byName(fleet.get(0))))
                .toList();
        List<UnaryOperator<Reply>> faults = List.of(
                reply -> Reply.json(200, Map.of()),
                reply -> Reply.json(200, List.of()),
                reply -> Reply.of(200, "application/json", ""),
                reply -> Reply.html(200, "Please sign in"),
                reply -> Reply.html(404, "Not Found"),
                reply -> Reply.html(502, "Bad Gateway"),
                reply -> fake.forbidden(),
                Reply::truncated);
        for (UnaryOperator<Reply> fault : faults) {
            fake.fault((request, reply) -> fake.isLogin(request) ? reply : fault.apply(reply));
            assertThat(find(cloud, nodes).values()).hasOnlyElementsOfType(Lookup.Unknown.class);
        }
        fake.heal();
        assertAllRight(fleet, find(cloud, nodes), false);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 20})
    void failingHalfwayGivesAWholeAnswerOrNone(int size) {
        fake.pageSize(size == 1 ? 1 : 7);
        List<Machine> fleet = fleet(size);
        List<NodeIdentity> nodes = fleet.stream().map(this::byId).toList();
        fake.fault((request, reply) -> fake.isLaterPage(request) ? Reply.json(500, Map.of()) : reply);
        assertAllRight(fleet, find(cloud, nodes), true);

        for (int good = 0; good < 8; good++) {
            AtomicInteger left = new AtomicInteger(good);
            fake.fault((request, reply) ->
                    fake.isLogin(request) || left.getAndDecrement() > 0 ? reply : Reply.html(404, "Not Found"));
            cloud.expireCaches();
            assertAllRight(fleet, find(cloud, nodes), true);
        }
    }

    @Test
    void anOutageDoesNotCostACallForEachNode() {
        List<NodeIdentity> nodes = fleet(300).stream().map(this::byId).toList();
        fake.fault((request, reply) -> fake.isLogin(request) ? reply : Reply.json(503, Map.of()));

        assertThat(find(cloud, nodes).values()).hasOnlyElementsOfType(Lookup.Unknown.class);
        assertThat(fake.requests()).hasSizeLessThanOrEqualTo(60);
    }

    @Test
    void aCloudThatHangsIsUnknown() {
        Machine machine = fake.add(Machine.worker(0));
        fake.fault((request, reply) -> fake.isLogin(request) ? reply : reply.after(TIMEOUT.plusSeconds(1)));

        assertThat(find(cloud, byId(machine))).isInstanceOf(Lookup.Unknown.class);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 60})
    void namesAndIdsStayText(int size) {
        List<Machine> fleet = fleet(size + 1);
        String name = fake.nodeName(fleet.get(0));
        String id = fake.providerId(fleet.get(0));
        String stem = name.substring(0, 3);
        List<NodeIdentity> others = fleet.stream().skip(1).map(this::byId).toList();
        List<NodeIdentity> odd = new ArrayList<>();
        for (String text :
                List.of("*", "?", ".*", ".+", "|" + name, "\" OR \"", "&limit=1", "#", "%2F", "[", "\\", " é")) {
            odd.add(new NodeIdentity(stem + text, "", stem + text));
            odd.add(new NodeIdentity("odd", id.substring(0, id.length() - 1) + text, ""));
        }
        odd.add(new NodeIdentity("odd", id.substring(0, id.lastIndexOf('/') + 1) + "..", ""));

        Map<NodeIdentity, Lookup> answers =
                find(cloud, Stream.concat(odd.stream(), others.stream()).toList());

        assertThat(odd).allSatisfy(node -> assertThat(answers.get(node)).isInstanceOf(Lookup.Missing.class));
        assertAllRight(fleet.subList(1, fleet.size()), answers, false);
    }

    @Test
    void checksTheLoginThePermissionsAndTheNetworks() {
        fake.add(Machine.worker(0));
        assertThat(cloud.logIn()).isNotEmpty().doesNotContain(FakeCloud.SECRET);
        assertThat(cloud.checkPermissions())
                .isNotEmpty()
                .allMatch(each -> each.problem().isEmpty());
        assertThat(cloud.networks()).anyMatch(network -> network.isCalled("k8s"));

        fake.fault((request, reply) -> fake.isLogin(request) ? reply : fake.forbidden());

        assertThat(cloud.checkPermissions()).allMatch(each -> each.problem().isPresent());
        assertThatThrownBy(cloud::networks).isInstanceOf(CloudException.class);
    }

    @Test
    void knowsItsOwnFileAndProviderIds() {
        ConfFile file = Clouds.file(provider(), fake.conf());
        provider().read(file, new Environment(fake.environment()));

        assertThat(provider().name()).isEqualTo(fake.provider());
        assertThat(provider().recognises(file)).isTrue();
        assertThat(provider().recognises(ConfFile.empty())).isFalse();
        assertThat(provider().owns(fake.providerId(Machine.worker(0)))).isTrue();
        assertThat(provider().owns("rke2://worker-0")).isFalse();
        assertThat(file.warnings()).isEmpty();
        assertThat(file.effectiveSettings().toString()).doesNotContain(FakeCloud.SECRET);
    }

    private List<Machine> fleet(int size) {
        return IntStream.range(0, size)
                .mapToObj(Machine::worker)
                .map(machine -> fake.add(machine.withPorts(
                        machine.ports().get(0).withPublic(address(machine, 0).replace("192.168.", "198.18.")),
                        machine.ports().get(1))))
                .toList();
    }

    private void assertAllRight(List<Machine> fleet, Map<NodeIdentity, Lookup> answers, boolean mayBeUnknown) {
        for (Machine machine : fleet) {
            Lookup lookup = Objects.requireNonNull(answers.get(byId(machine)));
            if (!(mayBeUnknown && lookup instanceof Lookup.Unknown)) {
                String first = address(machine, 0);
                assertThat(describe(instanceOf(lookup)))
                        .containsExactly(first + via(first.replace("192.168.", "198.18.")), address(machine, 1));
                assertThat(inOrder(instanceOf(lookup)).get(1).network().names()).contains("k8s");
            }
        }
    }

    private String via(String publicAddress) {
        return translatesAddresses() ? " via " + publicAddress : "";
    }

    private static String address(Machine machine, int port) {
        return machine.ports().get(port).addresses().get(0);
    }

    private NodeIdentity byId(Machine machine) {
        return new NodeIdentity(fake.nodeName(machine), fake.providerId(machine), "");
    }

    private NodeIdentity byName(Machine machine) {
        return new NodeIdentity(fake.nodeName(machine), "", "");
    }
}
