package io.nodeaddr.core.policy;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.policy.Decision.Hold;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** What the policy tells an operator about an instance's addresses: the cause, the candidates and the fix. */
final class Messages {
    private Messages() {}

    static Hold guestIsSilent(Instance instance, String cause) {
        return Hold.because(
                HoldReason.NO_USABLE_ADDRESS, "Instance %s reports no address: %s".formatted(id(instance), cause));
    }

    static Hold declarationRefused(HoldReason reason, String key, String what, Candidates candidates) {
        String advice = reason == HoldReason.CLOUD_UNAVAILABLE
                ? ""
                : " Instance %s has: %s. To use one of these, %s"
                        .formatted(id(candidates.instance()), list(candidates.all()), howToChange(key));
        return Hold.because(reason, "%s declares %s.%s".formatted(key, what, advice));
    }

    static Hold externalIpTakesAll(Candidates candidates) {
        return Hold.because(
                HoldReason.DECLARATION_INVALID,
                "%s leaves instance %s no address for an InternalIP. It has: %s. Change or remove the annotation."
                        .formatted(NodeState.EXTERNAL_IP, id(candidates.instance()), list(candidates.all())));
    }

    static Hold noMatchingNetwork(Candidates candidates) {
        return Hold.because(
                HoldReason.NO_MATCHING_NETWORK,
                "Instance %s has no usable address %s. It has: %s. %s"
                        .formatted(
                                id(candidates.instance()),
                                candidates.wanted(),
                                list(candidates.all()),
                                howToMatch(candidates.node())));
    }

    static Hold onNeitherNetwork(List<AddressMatcher.OnNetwork> networks, Candidates candidates) {
        String names = networks.stream()
                .map(AddressMatcher.OnNetwork::name)
                .map(name -> "network " + Text.quote(name.value()) + " (" + name.origin() + ")")
                .collect(Collectors.joining(" nor "));
        return Hold.because(
                HoldReason.NO_MATCHING_NETWORK,
                "Instance %s is on neither %s. It has: %s. %s"
                        .formatted(
                                id(candidates.instance()),
                                names,
                                list(candidates.all()),
                                howToMatch(candidates.node())));
    }

    static Hold noUsableAddress(Instance instance, List<Verdict> verdicts) {
        List<String> dropped = verdicts.stream()
                .filter(each -> each.publishedAs().isEmpty())
                .map(each -> each.address() + ": " + each.reason())
                .toList();
        return Hold.because(
                HoldReason.NO_USABLE_ADDRESS,
                "Instance %s has no address that can be an InternalIP (dropped: %s). Give it one, or change the setting that drops it."
                        .formatted(id(instance), Text.list(dropped)));
    }

    static Hold labelUnknown(Instance instance, String problem) {
        return Hold.because(
                HoldReason.ZONE_UNKNOWN,
                "A label that the new Node needs from instance %s is unknown: %s"
                        .formatted(id(instance), sentence(problem)));
    }

    static String declaredAgainstSelectors(Candidate declared, Candidates candidates) {
        String key = candidates.node().internalIpAnnotation();
        String where = declared.isKnownToTheCloud()
                ? "on network " + Text.quote(declared.nic().network().title())
                : "in declared-cidr";
        return "%s declares %s %s, but InternalIPs are meant to be %s. The declaration wins. If it is not intended, %s"
                .formatted(key, declared.ip(), where, candidates.wanted(), howToChange(key));
    }

    static String noMatcherMatched(Origin keys, List<Candidate> chosen) {
        return "No range or network name of the cloud's own keys (%s) selects an address of this family, so the Node has %s as its InternalIP. If that is not intended, correct those keys or the instance's NICs."
                .formatted(keys, list(chosen));
    }

    /** Ends a cloud's own words with a full stop. */
    static String sentence(String clause) {
        return Text.printable(clause.endsWith(".") || clause.endsWith("?") ? clause : clause + ".");
    }

    static String id(Instance instance) {
        return Text.printable(instance.id());
    }

    private static String list(List<Candidate> candidates) {
        return Text.list(candidates.stream()
                .filter(candidate -> !candidate.isRouted())
                .sorted(Comparator.comparing(Candidate::isMarkedSecondary))
                .map(candidate -> candidate.ip() + " on "
                        + Text.quote(candidate.nic().network().title())
                        + (candidate.nic().hidden() ? " (on a NIC that is hidden from the login)" : ""))
                .toList());
    }

    private static String howToMatch(NodeState node) {
        return node.annotation(NodeState.INTERNAL_NETWORK).isEmpty()
                ? "Attach a NIC that fits, change the setting, or annotate the Node with " + NodeState.INTERNAL_NETWORK
                        + "."
                : "Correct or remove the annotation, which takes one network's name or a comma list of valid CIDRs.";
    }

    private static String howToChange(String key) {
        return key.equals(NodeState.PROVIDED_NODE_IP)
                ? "change the kubelet's --node-ip, which Kubespray takes from ip in its inventory, and k3s and RKE2 from node-ip."
                : "change or remove the annotation.";
    }
}
