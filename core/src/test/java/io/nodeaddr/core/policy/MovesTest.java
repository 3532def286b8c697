package io.nodeaddr.core.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.core.Situations;
import io.nodeaddr.core.policy.move.Move;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MovesTest {
    private static final String NICS = "marked deploy=10.1.0.5,fd01::5 k8s=10.2.0.5,fd02::5";

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            a new selector           | ipv4      | running in=10.1.0.5                               | paced from 10.1.0.5 to 10.2.0.5
            a network's annotation   | ipv4      | running in=10.1.0.5 network=k8s                   | from 10.1.0.5 to 10.2.0.5
            an address's annotation  | ipv4      | running in=10.1.0.5 ip=10.2.0.5                   | from 10.1.0.5 to 10.2.0.5
            a family asks nothing    | ipv4      | running in=10.1.0.5 ip=0.0.0.0                    | paced from 10.1.0.5 to 10.2.0.5
            nor does --node-ip       | ipv4      | running in=10.1.0.5 kubelet=10.2.0.5              | paced from 10.1.0.5 to 10.2.0.5
            which stops no request   | ipv4      | running in=10.1.0.5 kubelet=127.0.0.1 network=k8s | from 10.1.0.5 to 10.2.0.5
            both families            | ipv4,ipv6 | running in=10.1.0.5 in=fd01::5                    | paced from 10.1.0.5 to 10.2.0.5 and from fd01::5 to fd02::5
            the second family alone  | ipv4,ipv6 | running in=10.2.0.5 in=fd01::5                    | paced from fd01::5 to fd02::5
            the order of families    | ipv6,ipv4 | running in=10.2.0.5 in=fd02::5 network=k8s        | paced from 10.2.0.5 to fd02::5
            a family is lost         | ipv4      | running in=10.2.0.5 in=fd02::5                    | paced from fd02::5 to none
            a family is gained       | ipv4,ipv6 | running in=10.2.0.5                               | paced
            the old address is gone  | ipv4      | running in=10.9.9.9                               | ''
            a new Node               | ipv4      | in=10.1.0.5                                       | ''
            only a later one goes    | ipv4      | running in=10.2.0.5 in=10.1.0.5                   | ''
            another spelling         | ipv4      | running in=010.2.0.5                              | ''
            """)
    void tellsAMoveFromARepairAndSaysWhetherItIsPaced(String situation, String families, String node, String expected) {
        Decision decision = Situations.decide("internal-network-name=k8s&ip-families=" + families, NICS, node);

        NodeChange change = NodeChange.between(Situations.node(node), decision, NodeChange.Mode.WHOLE_NODE);

        assertThat(change.addresses()).isPresent();
        assertThat(((change.paced() ? "paced " : "") + Move.describe(change.moves())).strip())
                .as(situation)
                .isEqualTo(expected);
    }
}
