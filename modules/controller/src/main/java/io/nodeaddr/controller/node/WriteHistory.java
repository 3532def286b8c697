package io.nodeaddr.controller.node;

import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.NodeChange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What nodeaddr has written to one Node. It tells a repair from a move, and shows when a write was undone. */
final class WriteHistory {
    private static final int MAX_REPAIRS = 3;
    private static final Duration FLAPPING_PERIOD = Duration.ofHours(1);

    /** Repairs that are closer together count as one. */
    private static final Duration MIN_REPAIR_GAP = Duration.ofMinutes(1);

    private @Nullable List<NodeAddress> addresses;
    private boolean admissionChangedAddresses;
    private boolean admissionUndidNewInternalIp;
    private List<Duration> internalIpRepairs = List.of();

    private Map<String, String> labels = Map.of();
    private boolean setProviderId;
    private boolean removedTaint;
    private boolean removedStartupTaint;

    /** The addresses that were last written, or found to be right. */
    Optional<List<NodeAddress>> addresses() {
        return Optional.ofNullable(addresses);
    }

    void setAddresses(List<NodeAddress> right) {
        addresses = right;
        admissionChangedAddresses = false;
        admissionUndidNewInternalIp = false;
    }

    void forgetAddresses() {
        addresses = null;
    }

    /** Notes that the API server stored other addresses than those written. */
    void setChangedByAdmission(boolean undidNewInternalIp) {
        admissionChangedAddresses = true;
        admissionUndidNewInternalIp |= undidNewInternalIp;
    }

    boolean wasChangedByAdmission() {
        return admissionChangedAddresses;
    }

    /**
     * Whether this list only puts back the first InternalIPs that were last decided. A move that admission undid never
     * happened, so its next try is a move again, and is checked and paced.
     */
    boolean isRepair(NodeState node, List<NodeAddress> wanted) {
        return addresses != null
                && !admissionUndidNewInternalIp
                && node.withAddresses(addresses)
                        .firstInternalIps()
                        .equals(node.withAddresses(wanted).firstInternalIps());
    }

    void repairedInternalIp(Duration now) {
        if (internalIpRepairs.size() == MAX_REPAIRS) {
            forgetInternalIpRepairs();
        }
        if (internalIpRepairs.stream().allMatch(time -> now.minus(time).compareTo(MIN_REPAIR_GAP) > 0)) {
            Stream<Duration> recent =
                    internalIpRepairs.stream().filter(time -> now.minus(time).compareTo(FLAPPING_PERIOD) < 0);
            internalIpRepairs = Stream.concat(recent, Stream.of(now)).toList();
        }
    }

    /**
     * When the first InternalIP may be repaired again. kube-proxy restarts at each change, so frequent repairs do more
     * harm than the wrong address.
     */
    Duration flappingUntil() {
        return internalIpRepairs.size() == MAX_REPAIRS
                ? internalIpRepairs.get(MAX_REPAIRS - 1).plus(FLAPPING_PERIOD)
                : Duration.ZERO;
    }

    void forgetInternalIpRepairs() {
        internalIpRepairs = List.of();
    }

    void wroteMetadata(NodeChange change) {
        Map<String, String> all = new HashMap<>(labels);
        all.putAll(change.labels());
        labels = Map.copyOf(all);
        setProviderId |= change.providerId().isPresent();
        removedTaint |= change.removesTaint();
        removedStartupTaint |= change.removesStartupTaint();
    }

    /** Names the metadata that was already written once, and that this change has to write again. */
    List<String> undoneMetadata(NodeChange change) {
        List<String> undone = new ArrayList<>();
        if (removedTaint && change.removesTaint()) {
            undone.add("the removal of the uninitialized taint");
        }
        if (removedStartupTaint && change.removesStartupTaint()) {
            undone.add("the removal of the taint " + NodeState.STARTUP_TAINT);
        }
        if (setProviderId && change.providerId().isPresent()) {
            undone.add("the providerID");
        }
        change.labels().forEach((key, value) -> {
            if (value.equals(labels.get(key))) {
                undone.add("the label " + key + "=" + value);
            }
        });
        return undone;
    }
}
