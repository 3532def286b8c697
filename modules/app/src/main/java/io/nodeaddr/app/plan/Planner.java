package io.nodeaddr.app.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nodeaddr.app.config.Configuration;
import io.nodeaddr.app.config.NodeNames;
import io.nodeaddr.app.terminal.Terminal;
import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.controller.kube.NodeSelector;
import io.nodeaddr.controller.kube.NodeView;
import io.nodeaddr.controller.node.NodeWarning;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.UserFacingException;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Networking;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.AddressPolicy;
import io.nodeaddr.core.policy.Decision;
import io.nodeaddr.core.policy.Neighbours;
import io.nodeaddr.core.policy.NodeChange;
import io.nodeaddr.core.policy.NodeIndex;
import io.nodeaddr.core.policy.move.MoveChecks;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/** Decides for Nodes once, as the controller would, and writes nothing. Other Nodes are looked up only if a rule asks. */
public final class Planner {
    private static final int PROGRESS_STEP = 25;

    private final Configuration configuration;
    private final Cloud cloud;
    private final Terminal terminal;
    private final NodeChange.Mode mode;
    private final MoveChecks moveChecks;
    private final NodeSelector selector;
    private final Map<String, NodeView> nodes = new TreeMap<>();
    private final Map<String, Lookup> answers = new ConcurrentHashMap<>();
    private final NodeIndex index = new NodeIndex();
    private boolean askedAboutAll;

    public Planner(Configuration configuration, Cloud cloud, Collection<NodeView> cluster, Terminal terminal) {
        this(
                configuration,
                cloud,
                cluster,
                terminal,
                NodeChange.Mode.WHOLE_NODE,
                new MoveChecks(true, Set.of(), false),
                NodeSelector.ALL);
    }

    /** {@code cluster} has the Nodes that match the selector. */
    Planner(
            Configuration configuration,
            Cloud cloud,
            Collection<NodeView> cluster,
            Terminal terminal,
            NodeChange.Mode mode,
            MoveChecks moveChecks,
            NodeSelector selector) {
        this.mode = mode;
        this.moveChecks = moveChecks;
        this.selector = selector;
        this.configuration = configuration;
        this.cloud = cloud;
        this.terminal = terminal;
        cluster.forEach(node -> nodes.put(node.name(), node));
        cluster.forEach(node -> index.identify(node.state().identity()));
        cluster.forEach(node -> index.observe(node.state()));
        cluster.stream().filter(this::isInScope).forEach(node -> index.expect(node.name()));
    }

    /** In the order of their names. */
    Collection<NodeView> nodes() {
        return nodes.values();
    }

    public NodeView node(String typed) {
        String name = NodeNames.withoutKind(typed);
        if (!nodes.containsKey(name) && !selector.takesAll()) {
            throw new UserFacingException(
                    "there is no Node %s that matches --node-selector %s. If it is at another site, ask the nodeaddr that serves it."
                            .formatted(Text.quote(name), Text.quote(selector.text())));
        }
        return Objects.requireNonNull(nodes.get(NodeNames.find(name, nodes.keySet())));
    }

    public List<Finding> examine(Collection<NodeView> wanted) {
        return examine(wanted, configuration.policy());
    }

    /** The same Nodes and answers, with these keys of {@code [Networking]} in place of the configured ones. */
    List<Finding> examineWith(String section, List<Finding> earlier) {
        ConfFile file = configuration
                .file()
                .withSection(Networking.SECTION, ConfFile.parse("the suggestion", section.getBytes(UTF_8)));

        return examine(
                earlier.stream().map(Finding::node).toList(),
                configuration.cloud().policy(file));
    }

    private List<Finding> examine(Collection<NodeView> wanted, AddressPolicy policy) {
        ask(wanted);
        return wanted.stream()
                .map(node -> new Finding(
                        node,
                        Optional.of(node).filter(this::isInScope).map(it -> decide(it, policy)),
                        node.state().ignoredBy(configuration.provider().ignoreLabels())))
                .toList();
    }

    public boolean claims(String name, Instance instance) {
        NodeView node = nodes.get(name);
        if (node == null) {
            return false;
        }
        ask(List.of(node));
        return index.mayClaim(node.state().identity(), instance);
    }

    private Outcome decide(NodeView node, AddressPolicy policy) {
        Lookup lookup = Objects.requireNonNull(answers.get(node.name()));
        Decision decision = policy.decide(node.state().forPolicy(), lookup, new LazyNeighbours());
        NodeChange change =
                node.kubeletSetsAddresses() ? NodeChange.NONE : NodeChange.between(node.state(), decision, mode);
        return new Outcome(lookup, decision, change, NodeWarning.of(node, decision, mode), moveChecks);
    }

    public Neighbours neighbours() {
        return new LazyNeighbours();
    }

    private void ask(Collection<NodeView> wanted) {
        Set<NodeIdentity> open = wanted.stream()
                .filter(node -> isInScope(node) && !answers.containsKey(node.name()))
                .map(node -> node.state().identity())
                .collect(Collectors.toSet());
        if (open.isEmpty()) {
            return;
        }
        AtomicInteger done = new AtomicInteger();
        terminal.progress("Asking the cloud about " + Text.count(open.size(), "Node"));
        cloud.find(open, (identity, lookup) -> {
            answers.put(identity.name(), lookup);
            if (done.incrementAndGet() % PROGRESS_STEP == 0) {
                terminal.progress("Asking the cloud: %d of %d Nodes".formatted(done.get(), open.size()));
            }
        });
        open.forEach(identity -> index.record(identity.name(), Objects.requireNonNull(answers.get(identity.name()))));
    }

    private boolean isInScope(NodeView node) {
        return node.state()
                .isInScope(
                        configuration.provider()::owns, configuration.provider().ignoreLabels());
    }

    /** Asks the cloud about the Nodes that a rule needs, when it needs them. */
    private final class LazyNeighbours implements Neighbours {
        @Override
        public Holders holdersOf(IpAddress address, String exceptInstanceId) {
            if (!askedAboutAll) {
                askedAboutAll = true;
                ask(nodes.values());
            }
            return index.holdersOf(address, exceptInstanceId);
        }

        @Override
        public List<String> contendersFor(IpAddress address, NodeState node) {
            return index.contendersFor(address, node);
        }

        @Override
        public Claimants claimantsOf(Instance instance, String guesser) {
            ask(index.claimantsOf(instance, guesser).unknown().stream()
                    .map(Planner.this::node)
                    .toList());
            return index.claimantsOf(instance, guesser);
        }
    }

    /** A Node that is left alone has no outcome, and may have a label that asks for that. */
    public record Finding(NodeView node, Optional<Outcome> outcome, Optional<String> ignoredBy) {

        /** Empty also for a Node that turns out to be outside the cloud. */
        public Optional<Outcome> served() {
            return outcome.filter(it -> !node.isOutsideCloud(it.decision()));
        }
    }

    public record Outcome(
            Lookup lookup, Decision decision, NodeChange change, List<NodeWarning> warnings, MoveChecks moveChecks) {}
}
