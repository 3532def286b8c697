package io.nodeaddr.controller;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.controller.fake.Rig;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.HoldReason;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DeclaredAddressesTest {
    private static final String FAILOVER = "203.0.113.7";
    private final Rig rig = new Rig();

    @BeforeEach
    void startTwoNodes() {
        rig.configure("internal-network-name = a\ndeclared-cidr = 203.0.113.0/24");
        rig.startWith(2);
    }

    @Test
    void anAddressPassesToTheNextNodeOnlyOnceTheFirstHasLostIt() {
        declare("n1", FAILOVER);
        rig.run(ofSeconds(1));
        declare("n2", FAILOVER);
        rig.run(ofSeconds(1));
        assertThat(holders()).containsExactly("n1");
        assertThat(rig.messages(HoldReason.DECLARATION_NOT_CONFIRMED))
                .singleElement()
                .asString()
                .contains("Node n1");

        rig.cluster.latency = node -> node.equals("n1") ? ofSeconds(5) : Duration.ZERO;
        declare("n1", "");
        for (int i = 0; i < 100; i++) {
            rig.run(ofMillis(100));
            assertThat(holders()).hasSizeLessThan(2);
        }
        assertThat(holders()).containsExactly("n2");
    }

    @Test
    void anAddressPassesOnWhenItsNodeIsDeleted() {
        declare("n1", FAILOVER);
        rig.run(ofSeconds(1));
        declare("n2", FAILOVER);
        rig.run(ofSeconds(1));
        rig.cluster.nodes.delete("n1");
        rig.run(ofSeconds(1));
        assertThat(rig.node("n2").ips(AddressType.EXTERNAL_IP)).contains(IpAddress.of(FAILOVER));
    }

    @Test
    void twoNodesThatDeclareAnAddressAtOnceNeverBothGetIt() {
        rig.cluster.latency = node -> ofSeconds(1);
        declare("n1", FAILOVER);
        declare("n2", FAILOVER);
        rig.run(ofSeconds(30));
        assertThat(holders()).hasSizeLessThan(2);
        assertThat(rig.messages(HoldReason.DECLARATION_NOT_CONFIRMED)).isNotEmpty();
    }

    private void declare(String node, String address) {
        rig.cluster.annotate(node, NodeState.EXTERNAL_IP, address);
    }

    private List<String> holders() {
        return Stream.of("n1", "n2")
                .filter(node -> rig.node(node).ips(AddressType.EXTERNAL_IP).contains(IpAddress.of(FAILOVER)))
                .toList();
    }
}
