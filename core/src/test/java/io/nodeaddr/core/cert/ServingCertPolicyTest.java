package io.nodeaddr.core.cert;

import static io.nodeaddr.core.Situations.decide;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.nodeaddr.core.Situations;
import io.nodeaddr.core.cert.ServingRequest.Algorithm;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.policy.Decision;
import io.nodeaddr.core.policy.NodeIndex;
import java.util.List;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The instance is called worker-1.cloud.example. */
public class ServingCertPolicyTest {
    private static final String K8S = "internal-network-name=k8s";
    private static final String NICS = "marked deploy=10.1.0.5>203.0.113.5 "
            + "k8s=10.2.0.5,10.2.0.200>>203.0.113.200,10.2.0.250/32,198.51.100.7/32 access=192.0.2.9";

    private final ServingCertPolicy policy =
            new ServingCertPolicy(List.of(".Nodes.Example.", "svc"), List.of(Cidr.of("198.51.100.0/24")));

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            honest                     | worker-1               |                 | worker-1 10.2.0.5 203.0.113.5 |
            the full name              | worker-1.cloud.example |                 | Worker-1.Cloud.Example |
            a listed domain            | worker-1.nodes.example |                 | worker-1.nodes.example |
            its own other NIC          | worker-1               | ip=10.1.0.5     | 10.1.0.5               |
            routed, in a listed range  | worker-1               | ip=198.51.100.7 | 198.51.100.7           |
            an egress address          | worker-1               |                 | 10.2.0.5 10.2.0.200    | IP SAN 10.2.0.200 is not published
            the deployment NIC         | worker-1               |                 | 10.1.0.5               | not on network "k8s"
            an address of a neighbour  | worker-1               | in=10.2.0.6     | 10.2.0.6               | does not have it
            loopback                   | worker-1               | ip=127.0.0.1    | 127.0.0.1              | does not have it
            a forged annotation        | worker-1               | ip=10.2.0.6     | 10.2.0.6               | The Node is held
            a declared secondary       | worker-1               | ip=10.2.0.200   | 10.2.0.200             | --serving-cert-cidr
            and its public address     | worker-1               | ip=203.0.113.200 | 203.0.113.200         | --serving-cert-cidr
            a declared virtual IP      | worker-1               | ip=10.2.0.250   | 10.2.0.250             | only routed
            an access address          | worker-1               |                 | 192.0.2.9              | free text
            named by its address       | 10.2.0.5               |                 | 10.2.0.5               |
            named by its other NIC's   | 10.1.0.5               |                 | 10.2.0.5               |
            named by an egress address | 10.2.0.200             |                 | 10.2.0.5               | --serving-cert-name-tag
            named by a neighbour's     | 10.2.0.6               |                 | 10.2.0.5               | name "10.2.0.6" is not
            a forged providerID        | impostor               |                 | 10.2.0.5               | name "impostor" is not
            a foreign domain           | worker-1.corp.example  |                 | 10.2.0.5               | --serving-cert-dns-suffix
            a longer name              | worker-1               |                 | worker-10              | DNS SAN "worker-10"
            a Hostname of its own      | worker-1               | host=api.example | api.example           | DNS SAN "api.example"
            a wildcard                 | worker-1               |                 | *.cloud.example        | reserved
            the API server             | worker-1               |                 | Kubernetes.default     | reserved
            a Service, though listed   | worker-1               |                 | worker-1.svc           | reserved
            no SAN                     | worker-1               |                 |                        | must have 1 to 100
            """)
    void approvesOnlyWhatTheCloudProves(String situation, String name, String node, String sans, String objection) {
        List<String> objections = objections(request(name, sans == null ? "" : sans), decide(K8S, NICS, node));

        if (objection == null) {
            assertThat(objections).as(situation).isEmpty();
        } else {
            assertThat(objections).as(situation).singleElement().asString().contains(objection);
        }
    }

    @ParameterizedTest
    @CsvSource({"10.1.0.5, true", "10.2.0.200, false", "10.2.0.250, false", "192.0.2.9, false", "10.9.9.9, false"})
    void whileAMoveWaitsOnlyTheInstancesOwnAddressIsRenewed(String present, boolean approved) {
        Decision decision = decide(K8S, NICS, "running in=" + present);

        List<String> objections = policy.objections(
                request("worker-1", present),
                decision,
                List.of(IpAddress.of(present)),
                (name, instance) -> false,
                new NodeIndex());

        assertThat(objections.isEmpty()).isEqualTo(approved);
    }

    @Test
    void twoNodesWithTheInstancesNamesGetNothing() {
        assertThat(policy.objections(
                        request("worker-1", "10.2.0.5"),
                        decide(K8S, NICS, ""),
                        List.of(),
                        (name, instance) -> name.equals("worker-1.cloud.example"),
                        new NodeIndex()))
                .singleElement()
                .asString()
                .contains("\"worker-1.cloud.example\" also claims");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        vm-7                 | DB-7.corp.example. | db-7.corp.example    | true
        vm-7                 | db-7.corp.example  | db-7                 | false
        vm-7                 | ''                 | db-7.corp.example    | false
        pool-v1.30.2-abcde   | ''                 | pool-v1.30.2-abcde   | true
        pool-v1.30.2-abcde   | ''                 | pool-v1              | false
        pool-v1.30.abcde     | ''                 | pool-v1              | false
        pool.v1.30.2-abcde   | ''                 | pool                 | false
        worker-1.3rd.example | ''                 | worker-1             | true
        """)
    void aTagGivesOneNameAndAPoolsLabelNone(String proven, String tagged, String name, boolean approved) {
        Instance it = Situations.instance(NICS);
        Instance named = new Instance(
                it.id(),
                it.providerId(),
                it.nics(),
                true,
                List.of(),
                new Instance.Names(List.of(), List.of(proven), tagged),
                it.placement(),
                it.membership());
        Decision decision =
                Situations.policy(K8S).decide(Situations.node(""), Situations.found(named), new NodeIndex());

        assertThat(objections(request(name, name + " 10.2.0.5"), decision).isEmpty())
                .isEqualTo(approved);
    }

    @Test
    void aDeclaredAddressNeedsARangeOfItsOwn() {
        Decision decision =
                decide("declared-cidr=100.64.0.0/10,198.51.100.0/24", NICS, "ip=100.64.0.7 external=198.51.100.9");

        assertThat(objections(request("worker-1", "100.64.0.7 198.51.100.9"), decision))
                .singleElement()
                .asString()
                .contains("100.64.0.7 is only declared", "--serving-cert-cidr");
    }

    @Test
    void anInstanceOutsideTheClusterGetsNothing() {
        Decision.Publish tagged = (Decision.Publish) decide(K8S, NICS, "");
        Instance it = tagged.instance();
        Instance untagged = new Instance(
                it.id(),
                it.providerId(),
                it.nics(),
                true,
                List.of(),
                it.names(),
                it.placement(),
                Instance.Membership.UNTAGGED);
        Decision decision =
                Situations.policy(K8S).decide(Situations.node(""), Situations.found(untagged), new NodeIndex());

        assertThat(objections(request("worker-1", "10.2.0.5"), decision))
                .singleElement()
                .asString()
                .contains("tag");
    }

    @Provide
    Arbitrary<String> addresses() {
        return Arbitraries.of(
                "10.1.0.5",
                "10.2.0.5",
                "10.2.0.6",
                "10.2.0.200",
                "10.2.0.250",
                "203.0.113.5",
                "203.0.113.200",
                "192.0.2.9",
                "198.51.100.7",
                "198.51.100.8",
                "127.0.0.1",
                "::");
    }

    @Property(seed = "20261225")
    void nothingThatANodeWritesWinsItAForeignAddress(
            @ForAll("addresses") String declared,
            @ForAll("addresses") String claimed,
            @ForAll("addresses") String asked) {
        Decision decision = decide(K8S, NICS, "running ip=%s in=%s ex=%s".formatted(declared, claimed, claimed));
        boolean published = decision instanceof Decision.Publish publish
                && publish.addresses().stream().anyMatch(each -> each.address().equals(asked));
        boolean own =
                Set.of("10.1.0.5", "10.2.0.5", "203.0.113.5", "198.51.100.7").contains(asked);

        assertThat(objections(request("worker-1", asked), decision).isEmpty()).isEqualTo(published && own);
    }

    private List<String> objections(ServingRequest request, Decision decision) {
        return policy.objections(request, decision, List.of(), (name, instance) -> false, new NodeIndex());
    }

    public static ServingRequest request(String node, String sans) {
        List<String> all = Splitter.on(' ').omitEmptyStrings().splitToList(sans);
        return new ServingRequest(
                "system:node:" + node,
                List.of("system:nodes"),
                List.of("digital signature", "server auth"),
                List.of("O=system:nodes", "CN=system:node:" + node),
                new ServingRequest.Key(Algorithm.ECDSA, 256),
                true,
                all.stream().filter(san -> IpAddress.parse(san).isEmpty()).toList(),
                all.stream().flatMap(san -> IpAddress.parse(san).stream()).toList(),
                List.of());
    }
}
