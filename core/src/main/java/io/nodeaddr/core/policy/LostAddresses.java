package io.nodeaddr.core.policy;

import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.NodeState;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

/**
 * The addresses that a running Node lists, and that a whole answer no longer gives to its instance.
 *
 * @param reassigned those that another Node's instance has now
 * @param includeFirst whether the Node's first address is lost, so that a CCM can only do better than leaving it
 */
public record LostAddresses(List<IpAddress> reassigned, boolean includeFirst) {
    public static final LostAddresses NONE = new LostAddresses(List.of(), false);

    /** An address that the Node declares may be one that no cloud knows, and a CCM would replace it. */
    static LostAddresses of(NodeState node, Instance instance, List<Verdict> verdicts, Neighbours neighbours) {
        if (node.uninitialized()) {
            return NONE;
        }
        List<IpAddress> lost = node.ips().stream()
                .filter(ip -> verdicts.stream().noneMatch(verdict -> verdict.isAbout(ip)))
                .toList();
        List<IpAddress> reassigned = lost.stream()
                .filter(ip -> !neighbours.holdersOf(ip, instance.id()).nodes().isEmpty())
                .toList();
        Predicate<IpAddress> isDead = ip -> reassigned.contains(ip)
                || (lost.contains(ip) && !node.declaredIps().contains(ip));
        return new LostAddresses(reassigned, node.ips().stream().limit(1).allMatch(isDead));
    }

    /**
     * For a Node whose instance was not found. It may be alive in another project, whose ranges overlap with this one's.
     * So an address is lost only once another Node both has it in the cloud and lists it.
     */
    static LostAddresses withoutInstance(NodeState node, Neighbours neighbours) {
        if (node.uninitialized()) {
            return NONE;
        }
        List<IpAddress> reassigned = node.ips().stream()
                .filter(ip -> {
                    List<String> listing = neighbours.contendersFor(ip, node);
                    return !listing.isEmpty()
                            && !Collections.disjoint(
                                    listing, neighbours.holdersOf(ip, "").nodes());
                })
                .toList();
        return new LostAddresses(reassigned, node.ips().stream().limit(1).anyMatch(reassigned::contains));
    }
}
