package io.nodeaddr.e2e;

import static io.nodeaddr.e2e.rig.Nodes.internalIps;
import static io.nodeaddr.e2e.rig.Wait.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Node;
import io.nodeaddr.e2e.rig.Account;
import io.nodeaddr.e2e.rig.EndToEnd;
import io.nodeaddr.e2e.rig.Lab;
import io.nodeaddr.e2e.rig.Nodes;
import io.nodeaddr.e2e.rig.Relay;
import io.nodeaddr.e2e.rig.Replica;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Machine.Port;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** {@code run} stays up through the API server's faults, says what is wrong, and catches up by itself. */
@EndToEnd
class KubernetesFaultsTest {
    private static final Pattern RULE = Pattern.compile("\\{apiGroups: [^}]*}");

    private final Lab lab;
    private final Nodes nodes;
    private final FakeCloud cloud;

    KubernetesFaultsTest(Lab lab) {
        this.lab = lab;
        nodes = lab.nodes();
        cloud = lab.cloud("openstack");
        nodes.join(cloud, Machine.worker(1));
    }

    @Test
    void waitsForAnApiServerThatIsAwayAtStart() throws Exception {
        Relay relay = lab.relay();
        Replica replica = lab.run(cloud, "--master=" + relay.url());

        replica.process().awaitLog("the API server at " + relay.url() + " cannot be reached");
        assertThat(replica.process().err()).contains("set --master, or apiServer in the Helm chart");
        replica.awaitStatus("/healthz", 200);
        assertThat(replica.call("GET", "/readyz").statusCode()).isEqualTo(503);

        relay.open();
        nodes.awaitInitialised("worker-1");
        replica.awaitStatus("/readyz", 200);
    }

    @Test
    void isNotReadyWhileItsNodeWatchIsLost() throws Exception {
        Relay relay = lab.relay();
        relay.open();
        Replica replica = lab.run(cloud, "--master=" + relay.url(), "--leader-elect=false");
        replica.awaitStatus("/readyz", 200);
        assertThat(replica.metric("nodeaddr_node_watch_up")).isOne();

        relay.close();
        replica.awaitStatus("/readyz", 503);
        assertThat(replica.metric("nodeaddr_node_watch_up")).isZero();
        assertThat(replica.call("GET", "/healthz").statusCode()).isEqualTo(200);

        relay.open();
        replica.awaitStatus("/readyz", 200);
    }

    @Test
    void listsAgainWhenItsWatchExpiredDuringARestart() throws Exception {
        nodes.join(cloud, Machine.worker(2));
        Machine replaced = Machine.worker(3);
        nodes.join(cloud, replaced);
        Relay relay = lab.relay();
        relay.open();
        Account account = lab.accounts().withRoles("controller");
        // A Lease would be lost, and a sweep could hide facts that were kept from the former Node.
        Replica replica = lab.run(
                cloud, account, "--master=" + relay.url(), "--leader-elect=false", "--node-status-update-frequency=1h");
        replica.awaitStatus("/readyz", 200);
        eventually(() ->
                assertThat(replica.metric("nodeaddr_nodes{state=\"settled\"}")).isEqualTo(3));
        long lists = listsBy(account);

        relay.close();
        nodes.delete("worker-2");
        nodes.delete("worker-3");
        cloud.remove(replaced);
        Machine replacement = cloud.twinOf(replaced).withPorts(Port.on("k8s", "172.16.7.7"));
        nodes.join(cloud, replacement);
        lab.plane().restart();
        relay.open();

        Node recreated = nodes.awaitInitialised("worker-3");
        assertThat(internalIps(recreated)).containsExactly("172.16.7.7");
        assertThat(recreated.getSpec().getProviderID()).isEqualTo(cloud.providerId(replacement));
        assertThat(listsBy(account)).isGreaterThan(lists);
        eventually(() -> assertThat(replica.metric("nodeaddr_nodes")).isEqualTo(2));
        nodes.awaitInitialised(nodes.join(cloud, Machine.worker(4)));
    }

    @Test
    void addingTheRulesThatTheLogNamesTakesAnAccountFromNoRightsToWorking() {
        Account account = lab.accounts().withRoles();
        Replica replica = lab.run(cloud, account);

        Set<String> granted = new HashSet<>();
        replica.process().whileAlive().untilAsserted(() -> {
            RULE.matcher(replica.process().err())
                    .results()
                    .map(MatchResult::group)
                    .filter(granted::add)
                    .forEach(rule -> lab.accounts().grant(account, rule));
            assertThat(Nodes.taints(nodes.get("worker-1"))).doesNotContain(Nodes.UNINITIALIZED);
        });

        assertThat(replica.process().err())
                .contains("Kubernetes does not let this account patch the status of Nodes."
                        + " Add this to its role: {apiGroups: [\"\"], resources: [nodes/status], verbs: [patch]}.");
    }

    private long listsBy(Account account) {
        return lab.callsBy(account).filter(call -> call.verb().equals("list")).count();
    }
}
