package io.nodeaddr.core.policy;

import static io.nodeaddr.core.model.AddressType.HOSTNAME;
import static io.nodeaddr.core.model.AddressType.INTERNAL_IP;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.config.Networking;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.CloudTraits;
import io.nodeaddr.core.model.GuestReport;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.Decision.Hold;
import io.nodeaddr.core.policy.Decision.Publish;
import io.nodeaddr.core.policy.move.Move;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The rules of docs/rules.md as one pure function. It uses no client, clock or logger, and knows no cloud by name.
 *
 * @param nodeLabels for each new Node, beside the cloud's
 */
public record AddressPolicy(Networking settings, CloudTraits traits, Map<String, String> nodeLabels) {
    /** Loose on purpose: it only keeps free text that is plainly no name out of the Node. */
    private static final Pattern HOST_NAME = Pattern.compile("[A-Za-z0-9._:-]{1,253}");

    public AddressPolicy(Networking settings) {
        this(settings, CloudTraits.DEFAULT, Map.of());
    }

    public Decision decide(NodeState node, Lookup lookup, Neighbours neighbours) {
        if (lookup instanceof Lookup.Found found) {
            return refuseGuess(node, found, neighbours)
                    .orElseGet(() -> decide(node, found.instance().withLabels(nodeLabels), neighbours));
        }
        if (lookup instanceof Lookup.Missing missing) {
            return Hold.because(
                            HoldReason.INSTANCE_NOT_FOUND,
                            "No instance was found for Node %s: %s %s"
                                    .formatted(node.name(), sentence(missing.detail()), adviceOn(missing, node)))
                    .losing(LostAddresses.withoutInstance(node, neighbours));
        }
        if (lookup instanceof Lookup.Ambiguous ambiguous) {
            return Hold.because(
                    HoldReason.INSTANCE_AMBIGUOUS,
                    "Several instances fit Node %s: %s. Rename all but one, or set the Node's spec.providerID."
                            .formatted(node.name(), Text.printable(Text.list(ambiguous.instanceIds()))));
        }
        return Hold.because(
                HoldReason.CLOUD_UNAVAILABLE,
                "The cloud gave no complete answer: " + sentence(((Lookup.Unknown) lookup).cause()));
    }

    private static String adviceOn(Lookup.Missing missing, NodeState node) {
        String delete = "kubectl delete node " + node.name();
        if (missing.successor().isPresent()) {
            return "Instance %s has taken its place. A providerID cannot be changed, so run %s and restart the kubelet, which registers the Node again."
                    .formatted(Text.printable(missing.successor().get()), delete);
        }
        return node.identity().namesInstance()
                ? "Check that cloud.conf points to where the instance runs. If the instance is gone or the providerID is wrong, run %s. If it is in another region, project or account, give each of those a nodeaddr of its own with --node-selector and --lease-name."
                        .formatted(delete)
                : "Check the Node's name, and that cloud.conf points to where its instance runs.";
    }

    /** A providerID is for good, so the hold names no instance: the Node gets neither providerID nor labels from it. */
    private static Optional<Decision> refuseGuess(NodeState node, Lookup.Found found, Neighbours neighbours) {
        if (!found.match().isGuess() || node.identity().namesInstance()) {
            return Optional.empty();
        }
        Neighbours.Claimants others = neighbours.claimantsOf(found.instance(), node.name());
        String guess = "Node %s fits instance %s only by %s"
                .formatted(
                        node.name(),
                        Text.printable(found.instance().id()),
                        found.match() == Lookup.Match.FIRST_LABEL
                                ? "the first label of its name"
                                : "the host name or address that its guest reports");
        if (!others.nodes().isEmpty()) {
            return Optional.of(Hold.because(
                    HoldReason.INSTANCE_CLAIMED,
                    "%s, and Node %s holds that instance or fits it at least as well. If the other Node is a leftover, remove it with kubectl delete node. Otherwise set this Node's spec.providerID to that of its own instance or, if it is not in this cloud, label it %s=true."
                            .formatted(guess, Text.list(others.nodes()), NodeState.IGNORE_LABEL)));
        }
        if (!others.unknown().isEmpty()) {
            return Optional.of(Hold.because(
                    HoldReason.CLOUD_UNAVAILABLE,
                    "%s. That cannot be confirmed until the cloud has answered for Node %s, which may be on it."
                            .formatted(guess, Text.list(others.unknown()))));
        }
        return Optional.empty();
    }

    private Decision decide(NodeState node, Instance instance, Neighbours neighbours) {
        Optional<String> silence = instance.guestReport().flatMap(GuestReport::silence);
        if (silence.isPresent()) {
            String message =
                    "Instance %s reports no address: %s".formatted(Text.printable(instance.id()), silence.get());
            return Hold.because(HoldReason.NO_USABLE_ADDRESS, message).on(instance, List.of());
        }
        List<Candidate> candidates = Candidate.allOf(instance);
        Filters filters = Filters.of(settings.forInstance(instance), node, instance);
        Ranking ranking = new Ranking(filters, node, instance, candidates);
        StepChoice steps = new StepChoice(node, instance, candidates, filters, ranking);
        Confirmation confirmation =
                new Confirmation(node, instance, candidates, filters.settings(), traits, neighbours);
        Declaration declaration = new Declaration(node, instance, candidates, filters, ranking, steps, confirmation);
        InternalChoice internal = new InternalChoice(node, candidates, filters, ranking, declaration, steps);

        List<Verdict> verdicts = new ArrayList<>();
        internal.published()
                .forEach((each, reason) -> verdicts.add(each.dropped(reason).published(INTERNAL_IP, reason)));
        verdicts.addAll(new ExternalChoice(node, candidates, filters, ranking, declaration, internal)
                .verdicts(instance.accessAddresses()));
        steps.addExternalIps(verdicts, internal);
        dropRepeatsAndUnwantedTypes(verdicts);

        Optional<Hold> hold = declaration
                .problem()
                .or(() -> steps.problem(instance)
                        .filter(unused -> declaration.internal().isEmpty()));
        if (hold.isEmpty() && internal.published().isEmpty()) {
            hold = withoutInternalIp(node, instance, candidates, filters, internal, verdicts);
        }
        hold = hold.or(() -> withoutZone(node, instance));
        Moves moves = new Moves(node, instance, verdicts, filters, traits);
        Optional<Hold> gap = AddressGap.in(instance, node, verdicts);
        if (gap.isPresent() && (hold.isPresent() || !moves.isChosenByAnnotation())) {
            return gap.get().on(instance, withheld(verdicts));
        }
        if (hold.isPresent()) {
            return hold.get()
                    .on(instance, withheld(verdicts))
                    .losing(LostAddresses.of(node, instance, verdicts, neighbours));
        }
        List<Move> all = moves.all();
        boolean paced = moves.arePaced(all);
        return new Publish(
                instance,
                addresses(node, instance, verdicts),
                List.copyOf(verdicts),
                all,
                paced,
                all.isEmpty() && !paced ? LostAddresses.NONE : LostAddresses.of(node, instance, verdicts, neighbours),
                declaration.conflict(),
                steps.fallback(internal).filter(unused -> declaration.internal().isEmpty()),
                nodeIpsUnknownToCcm(node, instance));
    }

    private static List<Verdict> withheld(List<Verdict> verdicts) {
        Reason held = Reason.of(Rule.HELD, "eligible, but the Node is held");
        return verdicts.stream()
                .map(verdict -> verdict.publishedAs().isPresent() ? verdict.dropped(held) : verdict)
                .toList();
    }

    private List<IpAddress> nodeIpsUnknownToCcm(NodeState node, Instance instance) {
        return Declaration.addressesIn(node, NodeState.PROVIDED_NODE_IP).stream()
                .filter(ip -> ip.scope() == IpAddress.Scope.GLOBAL
                        && !instance.accessAddresses().contains(ip))
                .filter(ip -> instance.nics().stream()
                        .noneMatch(nic -> nic.addresses().stream()
                                .anyMatch(address -> traits.isKnownToCcm(nic, address) && address.isReachedAt(ip))))
                .toList();
    }

    /** Labels are set once, so a Node that went without its zone now would never get it. */
    private static Optional<Hold> withoutZone(NodeState node, Instance instance) {
        return instance.placement()
                .problem()
                .filter(unused -> node.uninitialized())
                .map(problem -> Hold.because(
                        HoldReason.ZONE_UNKNOWN,
                        "A label that the new Node needs from instance %s is unknown: %s"
                                .formatted(Text.printable(instance.id()), sentence(problem))));
    }

    private void dropRepeatsAndUnwantedTypes(List<Verdict> verdicts) {
        Set<Cidr> seen = new HashSet<>();
        verdicts.replaceAll(verdict -> {
            if (verdict.publishedAs().isEmpty()) {
                return verdict;
            }
            AddressType type = verdict.publishedAs().get();
            if (!isPublished(type)) {
                return verdict.dropped(Reason.of(
                        Rule.TYPE_OFF,
                        "address-types leaves out " + type,
                        settings.types().orElseThrow().origin()));
            }
            return seen.add(verdict.range())
                    ? verdict
                    : verdict.dropped(Reason.of(Rule.DUPLICATE, "the same address is already published"));
        });
    }

    /** Only a Node whose usable NICs are all public may go without an InternalIP, and only if it asks for none. */
    private static Optional<Hold> withoutInternalIp(
            NodeState node,
            Instance instance,
            List<Candidate> candidates,
            Filters filters,
            InternalChoice internal,
            List<Verdict> verdicts) {
        String id = Text.printable(instance.id());
        if (internal.losesToExternalIp()) {
            return Optional.of(Hold.because(
                    HoldReason.DECLARATION_INVALID,
                    "%s leaves instance %s no address for an InternalIP. It has: %s. Change or remove the annotation."
                            .formatted(NodeState.EXTERNAL_IP, id, Candidate.describe(candidates))));
        }
        boolean hasExternalNic = verdicts.stream()
                .anyMatch(each -> each.source() == Verdict.Source.NIC
                        && each.publishedAs().isPresent());
        if (internal.hasPrivateAddress()
                || (hasExternalNic
                        && node.annotation(NodeState.INTERNAL_NETWORK).isPresent())) {
            return Optional.of(Hold.because(
                    HoldReason.NO_MATCHING_NETWORK,
                    "Instance %s has no usable address %s. It has: %s. %s"
                            .formatted(
                                    id,
                                    filters.describeSelectors(),
                                    Candidate.describe(candidates),
                                    filters.adviceOnNoMatch())));
        }
        if (hasExternalNic) {
            return Optional.empty();
        }
        List<String> dropped = verdicts.stream()
                .filter(each -> each.publishedAs().isEmpty())
                .map(each -> each.address() + ": " + each.reason())
                .toList();
        return Optional.of(Hold.because(
                HoldReason.NO_USABLE_ADDRESS,
                "Instance %s has no address that can be an InternalIP (dropped: %s). Give it one, or change the setting that drops it."
                        .formatted(id, Text.list(dropped))));
    }

    private List<NodeAddress> addresses(NodeState node, Instance instance, List<Verdict> verdicts) {
        List<NodeAddress> addresses = new ArrayList<>();
        for (Verdict verdict : verdicts) {
            verdict.publishedAs().ifPresent(type -> addresses.add(NodeAddress.of(type, verdict.address())));
        }
        for (AddressType type : List.of(AddressType.INTERNAL_DNS, HOSTNAME, AddressType.EXTERNAL_DNS)) {
            if (isPublished(type)) {
                addresses.addAll(names(type, node, instance));
            }
        }
        return List.copyOf(addresses);
    }

    /** Rule 6. */
    private static List<NodeAddress> names(AddressType type, NodeState node, Instance instance) {
        List<NodeAddress> fromCloud = instance.names().published().stream()
                .filter(name ->
                        name.is(type) && HOST_NAME.matcher(name.address()).matches())
                .distinct()
                .toList();
        return type == HOSTNAME && fromCloud.isEmpty()
                ? node.addresses().stream()
                        .filter(own -> own.is(HOSTNAME))
                        .distinct()
                        .toList()
                : fromCloud;
    }

    private boolean isPublished(AddressType type) {
        return settings.types().map(types -> types.value().contains(type)).orElse(true);
    }

    private static String sentence(String clause) {
        return Text.printable(clause.endsWith(".") || clause.endsWith("?") ? clause : clause + ".");
    }
}
