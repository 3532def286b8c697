package io.nodeaddr.app.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nodeaddr.app.Invocation;
import io.nodeaddr.app.config.Configuration;
import io.nodeaddr.app.terminal.Terminal;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.controller.kube.NodeView;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.openstack.FakeOpenStack;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** Nodes on a fake cloud, and a planner for them. */
public abstract class PlannerFixture {
    final FakeOpenStack fake = new FakeOpenStack();

    @AfterEach
    void stop() {
        fake.close();
    }

    /** What the kubelets of the Nodes that are made from now on announce. */
    int kubeletPort;

    protected NodeView node(Machine machine, String... internalIps) {
        NodeState state = new NodeState(
                new NodeIdentity(machine.name(), fake.providerId(fake.add(machine)), ""),
                Stream.of(internalIps)
                        .map(ip -> NodeAddress.of(AddressType.INTERNAL_IP, ip))
                        .toList(),
                Map.of(),
                Map.of(),
                false,
                false);
        return new NodeView(machine.name(), "1", state, List.of(), Map.of(), kubeletPort, List.of(), Map.of(), false);
    }

    protected Planner planner(String networking, List<NodeView> nodes) {
        ConfFile file = ConfFile.parse("cloud.conf", (fake.conf() + "[Networking]\n" + networking).getBytes(UTF_8));
        Configuration configuration = Configuration.read(null, Optional.of(file), new Environment(Map.of()));
        return new Planner(configuration, configuration.connect(CloudCalls.unobserved()), nodes, silent());
    }

    static NodeView with(NodeView node, NodeState state) {
        return new NodeView(
                node.uid(), "2", state, List.of(), Map.of(), node.kubeletPort(), List.of(), Map.of(), false);
    }

    String plan(String networking, NodeView... nodes) {
        Planner planner = planner(networking, List.of(nodes));
        Plan plan = Plan.of(planner, planner.examine(List.of(nodes)), Optional.empty());
        return printed(terminal -> new PlanText(terminal).print(plan, false));
    }

    protected static Terminal silent() {
        PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
        return new Terminal(nowhere, nowhere, false, false);
    }

    protected static String printed(Consumer<Terminal> print) {
        return Invocation.printing(terminal -> {
                    print.accept(terminal);
                    return 0;
                })
                .out();
    }
}
