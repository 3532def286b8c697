package io.nodeaddr.azure;

import static io.nodeaddr.testkit.Clouds.describe;
import static io.nodeaddr.testkit.Clouds.find;
import static io.nodeaddr.testkit.Clouds.instanceOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.azure.Placement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What many Nodes cost, with pages of 1,000. */
class SweepTest extends AgainstFakeAzure {
    @ParameterizedTest(name = "{0}")
    @CsvSource({"standalone, 5000, 20", "flexible, 1000, 20", "uniform, 1000, 20", "uniform, 100, 150"})
    void fiveThousandNodesTakeAtMostTwoHundredCalls(String kind, int setSize, int reads) {
        List<Machine> fleet = IntStream.range(0, 5000)
                .mapToObj(number ->
                        fake.add(member("pool" + number / setSize, number), placement(kind, "set" + number / setSize)))
                .toList();

        Map<NodeIdentity, Lookup> answers =
                find(connect(), fleet.stream().map(this::byId).toList());

        assertThat(fleet).allSatisfy(machine -> {
            String first = machine.ports().get(0).addresses().get(0);
            assertThat(describe(instanceOf(answers.get(byId(machine)))))
                    .containsExactly(
                            first + " via " + first.replace("192.168.", "198.18."),
                            machine.ports().get(1).addresses().get(0));
        });
        assertThat(reads()).hasSize(reads);
        assertThat(fake.requests()).hasSizeLessThanOrEqualTo(200);
    }

    /** The last page of VMs comes only after a Node has its answer, which takes a NIC list and an address list. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aNodeIsAnsweredWhileTheListsGoOn(boolean hasProviderId) {
        fake.pageSize(10);
        Set<NodeIdentity> nodes = IntStream.range(0, 20)
                .mapToObj(number -> fake.add(member("vm", number)))
                .map(vm -> hasProviderId
                        ? byId(vm)
                        : new NodeIdentity(vm.name(), "", vm.uuid().toString()))
                .collect(Collectors.toSet());
        CountDownLatch firstAnswer = new CountDownLatch(1);
        fake.fault((request, reply) -> fake.isLaterPage(request)
                        && request.path().endsWith("/virtualMachines")
                        && !Uninterruptibles.awaitUninterruptibly(firstAnswer, Duration.ofSeconds(10))
                ? fake.throttled()
                : reply);
        Queue<Lookup> answers = new ConcurrentLinkedQueue<>();

        connect().find(nodes, (node, lookup) -> {
            answers.add(lookup);
            firstAnswer.countDown();
        });

        assertThat(answers).hasSize(20).hasOnlyElementsOfType(Lookup.Found.class);
        assertThat(reads()).hasSize(2 + 4 + 2);
    }

    @Test
    void nicsInAnotherGroupAreListedThere() {
        List<NodeIdentity> nodes = IntStream.range(0, 50)
                .mapToObj(number -> byId(fake.add(member("vm", number), Placement.STANDALONE.withNicsIn("Wiring"))))
                .toList();

        assertThat(find(connect(), nodes).values()).hasOnlyElementsOfType(Lookup.Found.class);
        assertThat(reads()).hasSize(3);
    }

    @Test
    void theFaultDomainIsAskedForOnceAndOnlyWhileANodeHasNoZone() {
        List<NodeIdentity> nodes = new ArrayList<>();
        for (int number = 0; number < 50; number++) {
            Machine machine = fake.add(Machine.worker(number).inZone(""));
            nodes.add(new NodeIdentity(
                    machine.name(),
                    fake.providerId(machine),
                    "",
                    number == 0 ? Map.of() : Map.of("topology.kubernetes.io/zone", "1")));
        }
        Cloud cloud = connect();

        for (int calls : List.of(3, 2)) {
            fake.forgetRequests();
            assertThat(instanceOf(find(cloud, nodes).get(nodes.get(0)))
                            .placement()
                            .zone())
                    .isEqualTo("1");
            assertThat(reads()).hasSize(calls);
        }
    }

    @Test
    void aFewNodesDoNotListAllOfALargeGroup() {
        fake.pageSize(5);
        List<NodeIdentity> nodes = IntStream.range(0, 500)
                .mapToObj(number -> byId(fake.add(Machine.worker(number))))
                .toList();

        assertThat(find(connect(), nodes.subList(0, 3)).values()).hasOnlyElementsOfType(Lookup.Found.class);
        assertThat(reads()).hasSizeLessThanOrEqualTo(2 * 9);
    }

    @Test
    void aThrottledListIsNotReplacedWithSingleRequests() {
        List<NodeIdentity> nodes = IntStream.range(0, 50)
                .mapToObj(number -> byId(fake.add(Machine.worker(number))))
                .toList();
        fake.fault((request, reply) -> request.path().endsWith("/networkInterfaces") ? fake.throttled() : reply);

        assertThat(find(connect(), nodes).values())
                .allSatisfy(lookup -> assertThat(causeOf(lookup)).contains("throttling"));
        assertThat(reads()).hasSize(1 + 3);
    }

    @Test
    void aLinkToAnotherHostIsReadFromResourceManager() {
        fake.pageSize(2);
        fake.add(Machine.worker(1));
        fake.add(Machine.worker(2));
        fake.add(Machine.worker(3));
        fake.fault((request, reply) -> fake.isLogin(request)
                ? reply
                : Reply.of(
                        reply.status(),
                        "application/json",
                        reply.body().replace(fake.url(), "https://elsewhere.invalid:443")));

        assertThat(find(connect(), byName("worker-2"))).isInstanceOf(Lookup.Found.class);
        assertThat(reads()).anyMatch(fake::isLaterPage);
    }

    private static Placement placement(String kind, String set) {
        return switch (kind) {
            case "uniform" -> Placement.uniform(set);
            case "flexible" -> Placement.flexible(set);
            default -> Placement.STANDALONE;
        };
    }
}
