package io.nodeaddr.controller.node;

import io.nodeaddr.controller.kube.NodeView;
import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.controller.node.News.NewInternalIp;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeState;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Remembers the addresses that one Node had when it was last right, to tell a repair from a move and to notice another writer. */
final class Drift {
    private final Repairs repairs = new Repairs();
    private @Nullable List<NodeAddress> settled;
    private Map<List<NodeAddress>, Optional<NewInternalIp>> unconfirmed = Map.of();
    private boolean keptOut;
    private boolean rewrittenByAdmission;

    /** The Node has what was decided for it. */
    void settle(List<NodeAddress> addresses, Duration now) {
        settled = addresses;
        rewrittenByAdmission = false;
        keptOut = false;
        repairs.made(now);
    }

    /** A write that gets no answer may still have happened, and is then not another writer's. */
    void mayHaveWritten(List<NodeAddress> addresses, Optional<NewInternalIp> news) {
        unconfirmed = new HashMap<>(unconfirmed);
        unconfirmed.put(addresses, news);
    }

    /** Whether these are the addresses of a write that got no answer. */
    boolean isUnconfirmed(List<NodeAddress> present) {
        return !unconfirmed.isEmpty() && unconfirmed.containsKey(present);
    }

    /** The Node shows that an unanswered write did happen. Returns what there is to tell of it. */
    Optional<NewInternalIp> confirm(List<NodeAddress> present) {
        Optional<NewInternalIp> news = unconfirmed.getOrDefault(present, Optional.empty());
        forgetUnconfirmed();
        return news;
    }

    /** A later write has made a new version, so no earlier one can still show up. */
    void forgetUnconfirmed() {
        unconfirmed = Map.of();
    }

    void blameAdmission() {
        rewrittenByAdmission = true;
    }

    /** Admission kept out the first InternalIP that was last written, so writing it again is still no repair. */
    void firstInternalIpKeptOut() {
        keptOut = true;
    }

    void forget() {
        settled = null;
        repairs.cancel();
    }

    /** Has news once for each time that someone else changes the addresses, or removes the label that goes with them. It also sets {@link #nextRepair}. */
    Optional<News> notice(NodeView node, boolean missesLabel, Loop loop) {
        if (settled == null
                || (!missesLabel && NodeAddress.same(node.state().addresses(), settled))
                || !repairs.need(Repairs.RELAXED, loop)) {
            return Optional.empty();
        }
        if (missesLabel) {
            return Optional.of(
                    new News.Undone(Patch.Part.ADDRESSES, List.of("the label " + NodeState.MANAGED_LABEL + "=true")));
        }
        if (rewrittenByAdmission) {
            return Optional.of(new News.Undone(Patch.Part.ADDRESSES, List.of("the addresses")));
        }
        // A kubelet's first report of its addresses can cross with ours while its Node is being initialised.
        Optional<String> writers = otherWriters(node);
        boolean isKubeletsFirst =
                repairs.isFirst() && node.state().isTainted() && writers.equals(Optional.of("kubelet"));
        return isKubeletsFirst ? Optional.empty() : Optional.of(new News.Overwritten(writers));
    }

    Duration nextRepair() {
        return repairs.notBefore();
    }

    /** Whether the first InternalIPs of this list only put back what was last decided. */
    boolean isRepair(NodeState node, List<NodeAddress> addresses) {
        return settled != null
                && !keptOut
                && node.withAddresses(settled)
                        .firstInternalIps()
                        .equals(node.withAddresses(addresses).firstInternalIps());
    }

    /** The managers of the address types that changed. One that only removed an address leaves no trace. */
    private Optional<String> otherWriters(NodeView node) {
        List<NodeAddress> before = settled == null ? List.of() : settled;
        List<String> names = Stream.concat(before.stream(), node.state().addresses().stream())
                .map(NodeAddress::type)
                .filter(type -> !ofType(before, type).equals(ofType(node.state().addresses(), type)))
                .flatMap(type -> node.writers().getOrDefault(type, List.of()).stream())
                .distinct()
                .toList();
        List<String> others = names.stream()
                .filter(name -> !name.equals(NodeView.FIELD_MANAGER))
                .toList();
        // nodeaddr's own name is left on a list that another writer only shortened.
        boolean hasGained = !before.containsAll(node.state().addresses());
        return Optional.of(String.join(", ", others.isEmpty() && hasGained ? names : others))
                .filter(text -> !text.isEmpty());
    }

    private static List<NodeAddress> ofType(List<NodeAddress> addresses, String type) {
        return addresses.stream().filter(address -> address.type().equals(type)).toList();
    }
}
