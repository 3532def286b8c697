package io.nodeaddr.core.policy;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.Decision.Hold;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Tells a NIC that is between two addresses, as while a DHCP lease is renewed, from one that has really changed. Where
 * the cloud marks no primary NIC, a Node stays on the address that it has, so a gap would move it for good.
 */
final class AddressGap {
    private AddressGap() {}

    static Optional<Hold> in(Instance instance, NodeState node, List<Verdict> verdicts) {
        if (instance.nicsAreIndexed() || instance.isFromHostsFile() || node.uninitialized()) {
            return Optional.empty();
        }
        List<IpAddress> firsts = node.firstInternalIps();
        return firsts.stream()
                .filter(ip -> verdicts.stream().noneMatch(verdict -> verdict.isAbout(ip)))
                .filter(ip ->
                        addressesOf(instance).noneMatch(other -> other.subnet().contains(ip)))
                // A second family that no NIC has is only lost for now, and comes back as it was.
                .filter(ip ->
                        ip.equals(firsts.get(0)) || addressesOf(instance).anyMatch(other -> counts(other, ip.family())))
                .flatMap(ip -> nicsWithout(ip.family(), instance).map(nic -> hold(instance, ip, nic)))
                .findFirst();
    }

    private static Stream<Nic> nicsWithout(IpFamily family, Instance instance) {
        return instance.nics().stream()
                .filter(nic -> nic.kind() == Nic.Kind.PLAIN)
                .filter(nic -> nic.addresses().stream().noneMatch(address -> counts(address, family)))
                .sorted(Candidate.NIC_ORDER);
    }

    private static Stream<Nic.Address> addressesOf(Instance instance) {
        return instance.nics().stream().flatMap(nic -> nic.addresses().stream());
    }

    /** A virtual IP stays on a NIC that has lost its own address. */
    private static boolean counts(Nic.Address address, IpFamily family) {
        return address.ip().family() == family
                && address.ip().scope() == IpAddress.Scope.GLOBAL
                && !address.subnet().isSingleHost();
    }

    private static Hold hold(Instance instance, IpAddress lacking, Nic nic) {
        return Hold.because(
                HoldReason.NIC_WITHOUT_ADDRESS,
                "Instance %s does not show the Node's InternalIP %s, and its NIC on network %s has no %s address, so the address may come back. If it is gone for good, annotate the Node with %s or %s."
                        .formatted(
                                Text.printable(instance.id()),
                                lacking,
                                Text.quote(nic.network().title()),
                                lacking.family(),
                                NodeState.INTERNAL_NETWORK,
                                NodeState.INTERNAL_IP));
    }
}
