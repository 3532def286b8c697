package io.nodeaddr.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.Taint;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.e2e.rig.EndToEnd;
import io.nodeaddr.e2e.rig.Lab;
import io.nodeaddr.e2e.rig.Nodes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.Test;

@EndToEnd
class HostsFileTest {
    @Test
    void servesTheNodesThatItListsAndLeavesTheOthersAlone(Lab lab) throws IOException {
        Nodes nodes = lab.nodes();
        nodes.register(node("listed", true));
        nodes.register(node("late", true));
        nodes.register(node("foreign", false));
        Path hosts = lab.scratch().write("hosts", "192.168.0.11 listed\n");
        String[] flags = {
            "--cloud-config=" + hosts, lab.kubeconfigFlag(lab.accounts().withRoles("controller"))
        };
        assertThat(lab.nodeaddr("plan", flags[0], flags[1]).exitsWith(2).out())
                .contains("1 to change (0 moves), 1 held, 0 unchanged, 1 ignored");

        lab.run(List.of("run", "--cloud-provider=hosts", flags[0], flags[1]));

        assertThat(Nodes.internalIps(nodes.awaitInitialised("listed"))).containsExactly("192.168.0.11");
        assertThat(nodes.awaitEvent("late", "NotInHostsFile").getMessage()).contains("Add a line");
        Files.writeString(hosts, "192.168.0.12 late\n", StandardOpenOption.APPEND);
        assertThat(Nodes.internalIps(nodes.awaitInitialised("late"))).containsExactly("192.168.0.12");
        assertThat(nodes.get("late").getSpec().getProviderID()).isEqualTo("hcloud://late");
        assertThat(lab.admin()
                        .v1()
                        .events()
                        .inAnyNamespace()
                        .withField("involvedObject.name", "foreign")
                        .list()
                        .getItems())
                .isEmpty();
    }

    private static NodeBuilder node(String name, boolean tainted) {
        return new NodeBuilder()
                .withNewMetadata()
                .withName(name)
                .endMetadata()
                .withNewSpec()
                .withProviderID("hcloud://" + name)
                .withTaints(
                        tainted
                                ? List.of(new Taint("NoSchedule", NodeState.UNINITIALIZED_TAINT, null, "true"))
                                : List.of())
                .endSpec();
    }
}
