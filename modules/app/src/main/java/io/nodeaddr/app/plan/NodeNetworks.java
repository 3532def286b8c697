package io.nodeaddr.app.plan;

import io.nodeaddr.app.plan.KubeletProbe.Results;
import io.nodeaddr.app.plan.Planner.Finding;
import io.nodeaddr.app.plan.Planner.Outcome;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.Decision;
import io.nodeaddr.core.policy.Rule;
import io.nodeaddr.core.policy.Verdict;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The networks of one Node's NICs, of its first InternalIP, and of the addresses on which its kubelet answers. */
record NodeNetworks(NodeState node, Outcome outcome, Results probes) {
    /** Leaves out the Nodes that are left alone. */
    static List<NodeNetworks> of(List<Finding> findings, Map<String, Results> probes) {
        return findings.stream()
                .flatMap(finding -> finding.served().stream()
                        .map(outcome -> new NodeNetworks(
                                finding.node().state(),
                                outcome,
                                probes.getOrDefault(finding.node().name(), Results.NONE))))
                .toList();
    }

    /** The first InternalIP now. */
    Optional<IpAddress> before() {
        return node.ips(AddressType.INTERNAL_IP).stream().findFirst();
    }

    /** The first InternalIP once the change is written. */
    Optional<IpAddress> after() {
        NodeState changed =
                outcome.change().finalAddresses().map(node::withAddresses).orElse(node);
        return changed.ips(AddressType.INTERNAL_IP).stream().findFirst();
    }

    /** Whether the Node declares its own address or network, so that no cluster-wide setting changes it. */
    boolean isPinned() {
        return node.annotation(NodeState.INTERNAL_NETWORK).isPresent()
                || outcome.decision().verdicts().stream()
                        .anyMatch(verdict -> verdict.reason().rule() == Rule.DECLARED
                                && after().filter(verdict::isAbout).isPresent());
    }

    boolean isHeld() {
        return outcome.decision() instanceof Decision.Hold;
    }

    /** Those with an address, in their order, and without a CNI's. */
    List<Nic> nics() {
        return outcome.decision().identified().stream()
                .flatMap(instance -> instance.nics().stream())
                .filter(nic -> nic.kind() != Nic.Kind.POD && !nic.addresses().isEmpty())
                .sorted(Comparator.comparing(Nic::position).thenComparing(Nic::id))
                .toList();
    }

    Stream<String> networks() {
        return Stream.concat(
                nics().stream().map(nic -> nic.network().title()),
                Stream.of(before(), after()).flatMap(address -> networkOf(address).stream()));
    }

    Stream<String> answeringNetworks() {
        return probes.open().stream().flatMap(address -> networkOf(Optional.of(address)).stream());
    }

    /** Empty if the cloud does not have the address on one of the instance's NICs. */
    Optional<String> networkOf(Optional<IpAddress> address) {
        return outcome.decision().verdicts().stream()
                .filter(verdict -> verdict.source() != Verdict.Source.NAT
                        && address.filter(verdict::isAbout).isPresent())
                .flatMap(verdict -> verdict.nic().stream())
                .map(nic -> nic.network().title())
                .findFirst();
    }
}
