package io.nodeaddr.metal.hostsfile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Strings;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.CloudConfig;
import io.nodeaddr.core.cert.ServingCertPolicy;
import io.nodeaddr.core.cert.ServingRequest;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.config.Networking;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.Decision;
import io.nodeaddr.core.policy.NodeChange;
import io.nodeaddr.core.policy.NodeIndex;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HostsFileTest {
    private static final String INVENTORY = """
            127.0.1.1    metal-1
            fe80::1%lo0  localhost
            10.1.0.11    metal-1.corp.example metal-1 api.corp.example
            10.2.0.11    metal-1
            10.1.0.12    Metal-2 api.corp.example # both answer for the API
            10.1.0.99    metal-2
            10.1.0.99    metal-3
            10.1.0.13    metal-3
            10.3.0.5     web.east.example
            10.4.0.5     web.west.example web
            """;

    private final NodeIndex index = new NodeIndex();

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            the first line                | metal-1 |           |                             | 10.1.0.11
            a range                       | metal-1 |           | internal-cidr = 10.2.0.0/16 | 10.2.0.11
            a running Node stays          | metal-1 | 10.2.0.11 |                             | 10.2.0.11
            unless its line has gone      | metal-1 | 10.9.0.11 |                             | 10.1.0.11
            any case                      | metal-2 |           |                             | 10.1.0.12
            never another line's address  | metal-3 |           |                             | 10.1.0.13
            """)
    void chooses(String situation, String name, String has, String settings, String expected) {
        NodeState node = node(name, has);

        Decision decision = decide(INVENTORY, settings, node);

        assertThat(((Decision.Publish) decision).addresses())
                .as(situation)
                .containsExactly(NodeAddress.of(AddressType.INTERNAL_IP, expected));
        assertThat(NodeChange.between(node, decision, NodeChange.Mode.WHOLE_NODE)
                        .providerId())
                .isEmpty();
    }

    @Test
    void aLineOfTheOtherFamilyIsNoNicThatHasLostItsAddress() {
        assertThat(decide("10.1.0.6 a\nfd01::5 a\n", null, node("a", "10.1.0.5")))
                .isInstanceOf(Decision.Publish.class);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            its own names            | metal-1          | metal-1.corp.example | 10.1.0.11 |
            a shared name            | metal-2          | api.corp.example     | 10.1.0.12 | DNS SAN "api.corp.example" is not
            a shared address         | metal-3          | metal-3              | 10.1.0.99 | also stands on hosts:6
            its own beside that      | metal-3          | metal-3              | 10.1.0.13 |
            another host's label     | web.east.example | web                  | 10.3.0.5  | DNS SAN "web" is not
            named after an alias     | api.corp.example | api.corp.example     | 10.1.0.11 | Node "metal-1" also claims
            not in the file          | stranger         | stranger             | 10.1.0.11 | No line of hosts has the name "stranger"
            """)
    void certifies(String situation, String name, String dnsName, String ip, String objection) {
        Stream.of("metal-1", "metal-2", "metal-3").forEach(other -> decide(INVENTORY, null, node(other, null)));
        String user = "system:node:" + name;
        ServingRequest request = new ServingRequest(
                user,
                List.of("system:nodes"),
                List.of("digital signature", "server auth"),
                List.of("CN=" + user, "O=system:nodes"),
                new ServingRequest.Key(ServingRequest.Algorithm.ECDSA, 256),
                true,
                List.of(dnsName),
                List.of(IpAddress.of(ip)),
                List.of());

        List<String> objections = new ServingCertPolicy(List.of(), List.of())
                .objections(
                        request,
                        decide(INVENTORY, null, node(name, null)),
                        List.of(),
                        (other, instance) -> false,
                        index);

        if (objection == null) {
            assertThat(objections).as(situation).isEmpty();
        } else {
            assertThat(String.join(" ", objections)).as(situation).contains(objection);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFF10.1.0.5 a\r\n",
                "\r10.1.0.5\ta\r",
                "  10.1.0.5\u00a0A.#note",
                "10.1.0.5 a a\n10.1.0.5 a\n\n"
            })
    void readsAFileAsPeopleSaveIt(String text) {
        assertThat(((Decision.Publish) decide(text, null, node("a", null))).addresses())
                .containsExactly(NodeAddress.of(AddressType.INTERNAL_IP, "10.1.0.5"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            10.1.0.5/24 b        | "10.1.0.5/24" is not an IP address
            10.1.0.256 b         | "10.1.0.256" is not an IP address
            hunter2 10.1.0.5     | this line does not start with an IP address
            10.1.0.5             | 10.1.0.5 has no name
            10.1.0.5 10.2.0.5 b  | 10.2.0.5 is a second address
            10.1.0.5 b,c         | "b,c" is not a host name
            10.1.0.5 *.example   | "*.example" is not a host name
            """)
    void namesABadLine(String line, String cause) {
        assertThatThrownBy(() -> decide("10.1.0.4 a\n" + line, null, node("a", null)))
                .hasMessageStartingWith("hosts:2: " + cause);
    }

    @Test
    void refusesANetworksName() {
        assertThatThrownBy(() -> decide(INVENTORY, "internal-network-name = eth1", node("metal-1", null)))
                .hasMessage(
                        "networking.conf:2: a hosts file has no network names. Select addresses with internal-cidr.");
    }

    /** Comparing each Node with every line of the shared name would take minutes. */
    @Test
    void servesFiftyThousandLinesThatShareAName() {
        String text = IntStream.range(0, 50_000)
                .mapToObj(n -> "10.0.%d.%d host-%d all\n".formatted(n / 256, n % 256, n))
                .collect(Collectors.joining());
        HostsFile hosts = new HostsFile("hosts", HostsParser.parse("hosts", text));

        assertThat(IntStream.range(0, 50_000).mapToObj(n -> hosts.lookUp("host-" + n)))
                .allMatch(Lookup.Found.class::isInstance);
        assertThat(hosts.lookUp("all").toString()).contains("a Node may have 64");
    }

    private Decision decide(String hosts, String settings, NodeState node) {
        ConfFile networking =
                ConfFile.parse("networking.conf", ("[Networking]\n" + Strings.nullToEmpty(settings)).getBytes(UTF_8));
        ConfFile file = ConfFile.open("hosts", hosts.getBytes(UTF_8)).withSection(Networking.SECTION, networking);
        CloudConfig config = new HostsProvider().read(file, new Environment(Map.of()));
        List<Lookup> answers = new ArrayList<>();
        config.connect(CloudCalls.unobserved(), "")
                .find(Set.of(node.identity()), (unused, answer) -> answers.add(answer));
        index.record(node.name(), answers.get(0));
        return config.policy(file).decide(node, answers.get(0), index);
    }

    /** One with no address is new. */
    private static NodeState node(String name, String has) {
        return new NodeState(
                new NodeIdentity(name, "", ""),
                Stream.ofNullable(has)
                        .map(ip -> NodeAddress.of(AddressType.INTERNAL_IP, ip))
                        .toList(),
                Map.of(),
                Map.of(),
                has == null,
                false);
    }
}
