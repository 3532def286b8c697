package io.nodeaddr.cloudstack;

import static io.nodeaddr.testkit.Clouds.instanceOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.testkit.Clouds;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Machine.Port;
import io.nodeaddr.testkit.cloudstack.FakeCloudStack;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FindingTest extends AgainstFakeCloudStack {
    private static final String ID = "00000000-0000-4000-8000-00000000000";

    /** Name, providerID and systemUUID, and the answer. A VM's ID is written as # and its last digit. */
    private static final String SITUATIONS = """
            any               | external-cloudstack://#1 |    | #1 by providerID
            any               | cloudstack:///#1         |    | #1 by providerID
            any               | #1                       |    | #1 by providerID
            web               | external-cloudstack      |    | #1 by name
            web               |                          | #2 | #1 by name
            web.cs2.internal  |                          |    | #1 by first-label
            web.cs2.internal  | external-cloudstack      | #f | #1 by first-label
            web.cs2.internal  |                          | #2 | #2 by systemUUID
            we                |                          |    | missing
            twin              |                          |    | one of [#2, #3]
            twin.cs2.internal | external-cloudstack      |    | one of [#2, #3]
            twin              | external-cloudstack      | #3 | #3 by systemUUID
            remade            |                          |    | #5 by name
            remade            | external-cloudstack://#4 |    | missing, now #5
            remade            | external-cloudstack://#f |    | missing, now #5
            web.cs2.internal  | external-cloudstack://#f |    | missing
            off               | external-cloudstack://#6 | #6 | #6 by providerID
            off               | external-cloudstack://#6 | #f | #6 by providerID
            off               | external-cloudstack://#6 | #5 | missing, now #5
            web               | external-cloudstack://#1 | #5 | #1 by providerID
            web               | external-cloudstack://7  |    | missing, now #1
            any               | external-cloudstack://7  |    | missing
            """;

    @ParameterizedTest(name = "listed: {0}")
    @ValueSource(booleans = {false, true})
    void theSameRulesHoldSinglyAndInAList(boolean listed) {
        fake.pageSize(2);
        vm("Web", 1);
        vm("twin", 2);
        vm("twin", 3);
        fake.edit(vm("remade", 4), fields -> fields.put("state", "Destroyed"));
        vm("remade", 5);
        fake.add(vm("off", 6).stopped());
        Map<NodeIdentity, String> expected = new LinkedHashMap<>();
        SITUATIONS
                .replace("#", ID)
                .lines()
                .map(line -> line.split(" *\\| *", -1))
                .forEach(row -> expected.put(new NodeIdentity(row[0], row[1], row[2]), row[3]));
        Cloud cloud = connect("");

        Map<NodeIdentity, Lookup> answers = new LinkedHashMap<>();
        if (listed) {
            answers.putAll(Clouds.find(cloud, expected.keySet()));
        } else {
            expected.keySet().forEach(node -> answers.put(node, Clouds.find(cloud, node)));
        }

        assertThat(expected)
                .allSatisfy((node, answer) ->
                        assertThat(describe(answers.get(node))).isEqualTo(answer));
    }

    @Test
    void aMalformedProviderIdIsShownEveryForm() {
        assertThat(((Lookup.Missing) find(new NodeIdentity("web", "cloudstack:///7", ""))).detail())
                .endsWith("external-cloudstack://UUID, cloudstack:///UUID or the VM's UUID alone");
    }

    @Test
    void aVmThatSlipsBetweenTwoPagesIsStillFound() {
        fake.pageSize(5);
        Machine first = fake.add(Machine.named("deleted-meanwhile").withUuid(new UUID(Long.MIN_VALUE, 0)));
        List<NodeIdentity> nodes = fleet(20).stream().map(this::byId).toList();
        fake.fault((request, reply) -> {
            fake.remove(first);
            return reply;
        });

        assertThat(Clouds.find(connect(""), nodes).values()).hasOnlyElementsOfType(Lookup.Found.class);
        assertThat(fake.requests())
                .filteredOn(request -> !request.first("id").isEmpty())
                .hasSize(1);
    }

    /** Every VM needs the list of static NATs, and 500 is CloudStack's default page size. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSweepOf5000NodesTakes20Calls(boolean byProviderId) {
        fake.pageSize(500);
        List<NodeIdentity> nodes = new ArrayList<>();
        for (Machine machine : fleet(5000)) {
            Port first = machine.ports().get(0);
            String nat = first.addresses().get(0).replace("192.168.", "198.18.");
            fake.add(machine.withPorts(first.withPublic(nat), machine.ports().get(1)));
            nodes.add(
                    byProviderId
                            ? byId(machine)
                            : new NodeIdentity(machine.name() + ".cs2.internal", "external-cloudstack", ID + 0));
        }

        assertThat(Clouds.find(connect(""), nodes).values()).hasOnlyElementsOfType(Lookup.Found.class);
        assertThat(fake.requests()).hasSize(20);
    }

    @ParameterizedTest
    @CsvSource({"'Équipe ~1*', 1", "id, 0", "-1, 0"})
    void aProjectIsGivenByNameOrById(String given, int lookUps) {
        String project = "Équipe ~1*";
        Machine machine =
                Machine.named("web", Port.on("k8s", "10.0.0.5", "10.0.0.6").withPublic("203.0.113.5"));
        fake.addTo(project, machine);
        fake.addTo(project + " test", Machine.worker(1));
        Cloud cloud = connect("project-id = " + (given.equals("id") ? FakeCloudStack.projectId(project) : given));

        for (int i = 0; i < 2; i++) {
            assertThat(Clouds.describe(instanceOf(Clouds.find(cloud, byId(machine)))))
                    .containsExactly("10.0.0.5 via 203.0.113.5 10.0.0.6");
        }
        assertThat(commands()).filteredOn("listProjects"::equals).hasSize(lookUps);
        assertThat(find(byId(machine)))
                .isEqualTo(new Lookup.Missing("no VM outside projects has the ID " + machine.uuid()));
    }

    private Machine vm(String name, int number) {
        return fake.add(Machine.named(name, Port.on("k8s", "10.0.0." + number)).withUuid(UUID.fromString(ID + number)));
    }

    private static String describe(Lookup lookup) {
        if (lookup instanceof Lookup.Found found) {
            return found.instance().id() + " by " + found.match();
        }
        if (lookup instanceof Lookup.Missing missing) {
            return "missing" + missing.replacement().map(id -> ", now " + id).orElse("");
        }
        return lookup instanceof Lookup.Ambiguous several ? "one of " + several.instanceIds() : lookup.toString();
    }
}
