package io.nodeaddr.controller.fake;

import io.fabric8.kubernetes.client.Watcher;
import io.nodeaddr.controller.kube.Approval;
import io.nodeaddr.controller.kube.Cluster;
import io.nodeaddr.controller.kube.ClusterException;
import io.nodeaddr.controller.kube.ClusterException.Kind;
import io.nodeaddr.controller.kube.Event;
import io.nodeaddr.controller.kube.NodeView;
import io.nodeaddr.controller.kube.RequestView;
import io.nodeaddr.controller.kube.StatusPatch;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.NodeChange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** An API server in memory. Each change takes a new resourceVersion, and a write against another one is a conflict. */
public final class FakeCluster implements Cluster {
    public final FakeWatch<NodeView> nodes;
    public final FakeWatch<RequestView> requests;
    public final List<Write> writes = new ArrayList<>();
    public final List<Event> events = new ArrayList<>();
    public final List<RequestView> approved = new ArrayList<>();

    /** The name of the object of every write that was tried, Events aside. */
    public final List<String> attempts = new ArrayList<>();

    /** Decides the fate of a write, by the name of its object. That of an Event is {@code event}. */
    public Function<String, Fault> faults = name -> Fault.NONE;

    public Function<String, Duration> latency = name -> Duration.ZERO;

    /** Like {@link #faults}, for the providerID, labels and taint alone. */
    public Fault metadataFault = Fault.NONE;

    /** Sent with every failure. */
    public Duration retryAfter = Duration.ZERO;

    /** Given the stored Node and the one that a patch would make, returns the one to store. */
    public BinaryOperator<NodeState> admission = (old, patched) -> patched;

    /** If set, the watch shows only the Nodes that pass it. */
    public Predicate<NodeState> selector;

    /** What the kubelets announce from their Node's next version on. */
    public int kubeletPort;

    private final Set<String> cordoned = new HashSet<>();
    private final List<Approval> approvals = new ArrayList<>();
    private Consumer<Approval> approvalWatcher = approval -> {};
    private final FakeLoop loop;
    private final Set<String> uidsBeingWritten = new HashSet<>();
    private long version;

    FakeCluster(FakeLoop loop) {
        this.loop = loop;
        nodes = new FakeWatch<>(loop);
        requests = new FakeWatch<>(loop);
    }

    /** Replaces any Node of that name. */
    public void create(NodeState state) {
        nodes.delete(state.name());
        store("uid-" + version, state, Map.of());
    }

    public void cordon(String name, boolean isCordoned) {
        if (isCordoned) {
            cordoned.add(name);
        } else {
            cordoned.remove(name);
        }
        heartbeat(name);
    }

    public void heartbeat(String name) {
        edit(name, state -> state);
    }

    /** A null value removes the annotation. */
    public void annotate(String name, String key, String value) {
        edit(
                name,
                old -> new NodeState(
                        old.identity(),
                        old.addresses(),
                        old.labels(),
                        with(old.annotations(), key, value),
                        old.uninitialized(),
                        old.hasStartupTaint()));
    }

    public void label(String name, String key, String value) {
        edit(name, old -> withLabel(old, key, value));
    }

    /** A null value removes the label. */
    public static NodeState withLabel(NodeState node, String key, String value) {
        return node.withLabel(key, Optional.ofNullable(value));
    }

    public static NodeState withStartupTaint(NodeState node) {
        return new NodeState(
                node.identity(), node.addresses(), node.labels(), node.annotations(), node.uninitialized(), true);
    }

    /** As an operator or another approver would. */
    public void approveByHand(RequestView request) {
        Approval approval = new Approval(request.name(), request.requester(), request.created());
        approvals.add(approval);
        approvalWatcher.accept(approval);
        requests.delete(request.name());
    }

    public void ignore(String name, boolean ignored) {
        label(name, NodeState.IGNORE_LABEL, ignored ? "true" : null);
    }

    /** Another field manager leaves the Node with this one address. */
    public void overwrite(String name, String manager, String internalIp) {
        overwrite(name, manager, List.of(NodeAddress.of(AddressType.INTERNAL_IP, internalIp)));
    }

    public void overwrite(String name, String manager, List<NodeAddress> addresses) {
        NodeView node = nodes.get(name);
        store(node.uid(), node.state().withAddresses(addresses), Map.of("InternalIP", List.of(manager)));
    }

    /** Another field manager removes the CCM's taint, and sets the providerID if there is none. */
    void initialise(String name, String manager, String providerId) {
        NodeView old = nodes.get(name);
        Optional<String> id =
                Optional.of(providerId).filter(it -> !old.state().identity().hasProviderId());
        NodeChange change =
                new NodeChange(Optional.empty(), List.of(), false, Optional.empty(), id, new TreeMap<>(), true, false);
        Map<String, String> specWriters = id.isPresent() ? Map.of(NodeView.PROVIDER_ID, manager) : Map.of();
        NodeState state = old.withMetadata(change, "").state();
        store(old.uid(), state, old.writers(), specWriters);
    }

    public void edit(String name, UnaryOperator<NodeState> change) {
        NodeView node = nodes.get(name);
        store(node.uid(), change.apply(node.state()), node.writers());
    }

    @Override
    public void watchNodes(Watcher<NodeView> watcher) {
        nodes.start(new Watcher<>() {
            @Override
            public void changed(NodeView node) {
                if (selector == null || selector.test(node.state())) {
                    watcher.changed(node);
                } else {
                    watcher.deleted(node.name());
                }
            }

            @Override
            public void deleted(String name) {
                watcher.deleted(name);
            }

            @Override
            public void listed() {
                watcher.listed();
            }
        });
    }

    @Override
    public void watchRequests(Watcher<RequestView> watcher, Consumer<Approval> newApprovalWatcher) {
        approvalWatcher = newApprovalWatcher;
        approvals.forEach(approvalWatcher);
        requests.start(watcher);
    }

    @Override
    public String writeStatus(NodeView node, StatusPatch status) {
        return patch(
                node,
                Fault.NONE,
                old -> admit(old, status.applyTo(old.state()), Map.of("InternalIP", List.of(NodeView.FIELD_MANAGER))));
    }

    @Override
    public void removeManagedLabel(NodeView node) {
        attempts.add(node.name());
        call(node.name(), Fault.NONE, () -> {
            requireUnchanged(nodes.get(node.name()), stored -> stored.uid().equals(node.uid()));
            label(node.name(), NodeState.MANAGED_LABEL, null);
        });
    }

    @Override
    public String writeMetadata(NodeView node, NodeChange change) {
        return patch(
                node,
                metadataFault,
                old -> admit(old, old.withMetadata(change, "").state(), old.writers()));
    }

    @Override
    public void approve(RequestView request) {
        attempts.add(request.name());
        call(request.name(), Fault.NONE, () -> {
            requireUnchanged(requests.get(request.name()), request::equals);
            approved.add(request);
            requests.delete(request.name());
        });
    }

    @Override
    public void record(Event event) {
        call("event", Fault.NONE, () -> events.add(event));
    }

    private String patch(NodeView sent, Fault certain, Consumer<NodeView> apply) {
        if (!uidsBeingWritten.add(sent.uid())) {
            throw new AssertionError("one writer at a time: " + sent.name() + " has two");
        }
        loop.whenWorkerEnds(() -> uidsBeingWritten.remove(sent.uid()));
        attempts.add(sent.name());
        call(sent.name(), certain, () -> {
            NodeView before = nodes.get(sent.name());
            requireUnchanged(before, stored -> stored.version().equals(sent.version()));
            apply.accept(before);
            writes.add(new Write(loop.now(), before, nodes.get(sent.name())));
        });
        return nodes.get(sent.name()).version();
    }

    private void call(String name, Fault certain, Runnable apply) {
        Fault fault = certain == Fault.NONE ? faults.apply(name) : certain;
        loop.block(latency.apply(name));
        if (fault == Fault.NONE || fault == Fault.REPLY_LOST) {
            apply.run();
        }
        if (fault != Fault.NONE) {
            throw new ClusterException(
                    fault == Fault.REFUSED ? Kind.REFUSED : Kind.UNAVAILABLE, fault + ".", retryAfter);
        }
    }

    private static <T> void requireUnchanged(T stored, Predicate<T> isTheOneSent) {
        if (stored == null) {
            throw new ClusterException(Kind.GONE, "not found.");
        }
        if (!isTheOneSent.test(stored)) {
            throw new ClusterException(Kind.CONFLICT, "the object has been modified.");
        }
    }

    /** As in Kubernetes, a patch that changes nothing makes no new version. */
    private void admit(NodeView old, NodeState patched, Map<String, List<String>> writers) {
        NodeState admitted = admission.apply(old.state(), patched);
        if (!admitted.equals(old.state())) {
            store(old.uid(), admitted, writers);
        }
    }

    private void store(String uid, NodeState state, Map<String, List<String>> writers) {
        store(uid, state, writers, Map.of());
    }

    private void store(
            String uid, NodeState state, Map<String, List<String>> writers, Map<String, String> specWriters) {
        boolean isCordoned = cordoned.contains(state.name());
        nodes.put(
                state.name(),
                new NodeView(
                        uid,
                        String.valueOf(++version),
                        state,
                        List.of(),
                        writers,
                        kubeletPort,
                        List.of(),
                        specWriters,
                        isCordoned));
    }

    private static Map<String, String> with(Map<String, String> map, String key, String value) {
        Map<String, String> changed = new HashMap<>(map);
        changed.compute(key, (unused, old) -> value);
        return changed;
    }

    public enum Fault {
        NONE,
        UNREACHABLE,
        /** The write is applied, and reported as failed. */
        REPLY_LOST,
        REFUSED
    }

    /** A write of the controller's that was applied. */
    public record Write(Duration at, NodeView before, NodeView after) {}
}
