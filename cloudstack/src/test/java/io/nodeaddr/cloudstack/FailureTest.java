package io.nodeaddr.cloudstack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.testkit.Clouds;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.cloudstack.FakeCloudStack;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailureTest extends AgainstFakeCloudStack {
    private static final String[] SIGNED = {"signature", "apiKey", FakeCloudStack.API_KEY, "expires"};

    /** The server repeats the whole request in its error. */
    @ParameterizedTest
    @CsvSource({
        "200, 1, Check api-url",
        "302, 1, Check api-url",
        "401, 1, Check api-key and secret-key",
        "429, 3, api.throttling.max",
        "431, 1, It refused the request",
        "432, 1, role allows listVirtualMachines",
        "530, 3, Check the management server",
        "531, 1, belongs to their project"
    })
    void anErrorNamesItsFixAndNeverTheSignedRequest(int status, int attempts, String fix) {
        fake.fault((request, reply) -> Reply.json(
                status,
                Map.of(
                        "listvirtualmachinesresponse",
                        Map.of("errorcode", status, "errortext", request.target() + "?" + request.body()))));

        assertThat(causeOf(find(byId(Machine.worker(0)))))
                .contains("HTTP " + status, fix)
                .doesNotContain(SIGNED);
        assertThat(fake.requests()).hasSize(attempts).allSatisfy(request -> {
            assertThat(request.target()).isEqualTo("/client/api");
            assertThat(request.body()).contains(SIGNED);
        });
    }

    @Test
    void aFaultOfTheNetworkNamesNoSignedRequest() {
        Cloud cloud = connect("");
        fake.close();

        assertThat(causeOf(Clouds.find(cloud, byId(Machine.worker(0)))))
                .contains("CloudStack at 127.0.0.1")
                .doesNotContain(SIGNED);
    }

    @Test
    void aWrongSecretKeyFailsTheLogin() {
        assertThatThrownBy(connect("secret-key = wrong")::logIn).hasMessageContaining("HTTP 401");
    }

    @ParameterizedTest
    @CsvSource({
        "00000000-0000-4000-8000-000000000000, No project has that ID",
        "platfrm, sees 0 projects named \"platfrm\"",
        "platform, sees 2 projects named \"platform\""
    })
    void aWrongProjectIsUnknownAndNeverMissing(String project, String cause) {
        Machine machine = fake.addTo("Platform", Machine.worker(0));
        fake.addTo("PLATFORM", Machine.worker(1));

        assertThat(causeOf(Clouds.find(connect("project-id = " + project), byId(machine))))
                .contains(cause);
    }

    @Test
    void aForbiddenNatListIsTriedOnceAndHoldsOnlyThoseThatNeedIt() {
        List<Machine> fleet = fleet(20);
        fleet.subList(0, 5).forEach(machine -> fake.edit(machine, vm -> vm.put("publicip", "203.0.113.9")));
        fake.fault((request, reply) ->
                request.first("command").equals("listPublicIpAddresses") ? fake.forbidden() : reply);
        List<NodeIdentity> nodes = fleet.stream().map(this::byId).toList();

        Map<NodeIdentity, Lookup> answers = Clouds.find(connect(""), nodes);

        assertThat(nodes.subList(0, 5))
                .allMatch(node -> causeOf(answers.get(node)).contains("allows listPublicIpAddresses"));
        assertThat(nodes.subList(5, 20)).allMatch(node -> answers.get(node) instanceof Lookup.Found);
        assertThat(commands()).containsExactly("listVirtualMachines", "listPublicIpAddresses");
    }

    private static String causeOf(Lookup lookup) {
        assertThat(lookup).isInstanceOf(Lookup.Unknown.class);
        return ((Lookup.Unknown) lookup).cause();
    }
}
