package io.nodeaddr.core.policy;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpAddress.Scope;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.policy.Decision.Hold;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Rule 2: what a Node says its addresses are, as far as the cloud or {@code declared-cidr} confirms it. */
final class Declaration {
    private static final int MOST_EXTERNAL_IPS = 16;
    private static final Splitter ITEMS = Splitter.on(',').trimResults().limit(MOST_EXTERNAL_IPS + 1);

    private final NodeState node;
    private final Instance instance;
    private final List<Candidate> candidates;
    private final Filters filters;
    private final Ranking ranking;
    private final StepChoice steps;
    private final Confirmation confirmation;
    private final String internalKey;
    private final List<Candidate> internal = new ArrayList<>();
    private final List<IpFamily> families = new ArrayList<>();
    private final List<IpAddress> external = new ArrayList<>();
    private final List<Candidate> externalOffTheNics = new ArrayList<>();
    private final Map<IpAddress, Reason> reasons = new HashMap<>();
    private final Optional<Hold> problem;

    Declaration(
            NodeState node,
            Instance instance,
            List<Candidate> candidates,
            Filters filters,
            Ranking ranking,
            StepChoice steps,
            Confirmation confirmation) {
        this.node = node;
        this.instance = instance;
        this.candidates = candidates;
        this.filters = filters;
        this.ranking = ranking;
        this.steps = steps;
        this.confirmation = confirmation;
        this.internalKey = internalKeyOf(node);
        this.problem = node.annotation(internalKey)
                .flatMap(this::readInternal)
                .or(() -> node.annotation(NodeState.EXTERNAL_IP).flatMap(this::readExternal));
    }

    /** All that the Node declares, confirmed or not. */
    static Stream<IpAddress> addressesOf(NodeState node) {
        return Stream.of(internalKeyOf(node), NodeState.EXTERNAL_IP).flatMap(key -> addressesIn(node, key).stream());
    }

    /** Leaves out what is no address. */
    static List<IpAddress> addressesIn(NodeState node, String key) {
        return node.annotation(key).stream()
                .flatMap(ITEMS::splitToStream)
                .flatMap(item -> IpAddress.parse(item).stream())
                .toList();
    }

    private static String internalKeyOf(NodeState node) {
        return node.annotation(NodeState.INTERNAL_IP).isPresent() ? NodeState.INTERNAL_IP : NodeState.PROVIDED_NODE_IP;
    }

    /** Why the declaration cannot be followed. */
    Optional<Hold> problem() {
        return problem;
    }

    /** The declared InternalIPs. If there is one, {@link #families} are the only ones published. */
    List<Candidate> internal() {
        return internal;
    }

    /** The declared ExternalIPs, in order. */
    List<IpAddress> external() {
        return external;
    }

    /** Those of them that are only routed to the instance, or that the cloud does not know. */
    List<Candidate> externalOffTheNics() {
        return externalOffTheNics;
    }

    /** Those of the declared InternalIPs and of the loopback and unspecified addresses, in order. */
    List<IpFamily> families() {
        return families;
    }

    private boolean isOurAnnotation() {
        return internalKey.equals(NodeState.INTERNAL_IP);
    }

    Origin origin() {
        return Origin.of(internalKey);
    }

    Reason reasonFor(IpAddress declared) {
        return requireNonNull(reasons.get(declared));
    }

    /** Whether external-ip names the address, or the primary address beside which it is a secondary one. */
    boolean keepsFromInternal(Candidate candidate) {
        List<IpAddress> named = addressesIn(node, NodeState.EXTERNAL_IP);
        return named.contains(candidate.ip())
                || (candidate.isMarkedSecondary()
                        && candidate.nic().addresses().stream()
                                .anyMatch(each -> each.mark() == Nic.Mark.PRIMARY && named.contains(each.ip())));
    }

    /** Says so if a declared InternalIP is one that the selectors would not pick. */
    Optional<String> conflict() {
        return internal.stream()
                .filter(each -> filters.onOtherNetwork(each.nic()).isPresent()
                        || filters.outsideCidrs(each.ip()).isPresent())
                .findFirst()
                .map(each ->
                        "%s declares %s %s, but InternalIPs are meant to be %s. The declaration wins. If it is not intended, %s"
                                .formatted(
                                        internalKey,
                                        each.ip(),
                                        each.isKnownToTheCloud()
                                                ? "on network "
                                                        + Text.quote(each.nic()
                                                                .network()
                                                                .title())
                                                : "in declared-cidr",
                                        filters.describeSelectors(),
                                        fix(internalKey)));
    }

    private Optional<Hold> readInternal(String text) {
        List<IpAddress> declared = addressesIn(node, internalKey);
        if (declared.stream().map(IpAddress::family).distinct().count()
                != ITEMS.splitToList(text).size()) {
            return invalid(internalKey, Text.quote(text) + ", which is not an IP address or one of each family");
        }
        return firstProblem(declared, this::takeInternal);
    }

    private Optional<Hold> readExternal(String text) {
        List<IpAddress> declared = addressesIn(node, NodeState.EXTERNAL_IP);
        long items = ITEMS.splitToStream(text).filter(item -> !item.isEmpty()).count();
        if (declared.size() != items || items > MOST_EXTERNAL_IPS) {
            return invalid(
                    NodeState.EXTERNAL_IP,
                    "%s, which is not a comma list of at most %d IP addresses"
                            .formatted(Text.quote(text), MOST_EXTERNAL_IPS));
        }
        return firstProblem(declared, this::takeExternal);
    }

    private static Optional<Hold> firstProblem(List<IpAddress> declared, Function<IpAddress, Optional<Hold>> take) {
        return declared.stream().map(take).flatMap(Optional::stream).findFirst();
    }

    private Optional<Hold> takeInternal(IpAddress ip) {
        if (ip.scope() == Scope.LOOPBACK || ip.scope() == Scope.UNSPECIFIED) {
            families.add(ip.family());
            return Optional.empty();
        }
        Optional<Candidate> match = match(ip);
        boolean isPublic = match.filter(each -> !each.isRouted())
                .map(each -> filters.publicNetworkOf(each.nic()).isPresent()
                        || (!isOurAnnotation() && steps.isOnlyExternal(each)))
                .orElseGet(() -> isPublicAddress(ip, match));
        if (isPublic) {
            return take(internalKey, AddressType.EXTERNAL_IP, ip, Optional.empty(), () -> external.add(ip));
        }
        Candidate candidate = match.orElseGet(() -> Candidate.declared(ip));
        return take(internalKey, AddressType.INTERNAL_IP, ip, Optional.of(candidate), () -> {
            internal.add(candidate);
            families.add(ip.family());
        });
    }

    private Optional<Hold> takeExternal(IpAddress ip) {
        if (external.contains(ip)) {
            return Optional.empty();
        }
        if (internal.stream().anyMatch(each -> each.ip().equals(ip))) {
            return invalid(NodeState.EXTERNAL_IP, "%s, which %s declares as an InternalIP".formatted(ip, internalKey));
        }
        Optional<Candidate> match = match(ip);
        boolean isAssigned = match.filter(each -> !each.isRouted()).isPresent() || isPublicAddress(ip, match);
        Optional<Candidate> offTheNics =
                isAssigned ? Optional.empty() : Optional.of(match.orElseGet(() -> Candidate.declared(ip)));
        return take(NodeState.EXTERNAL_IP, AddressType.EXTERNAL_IP, ip, offTheNics, () -> {
            external.add(ip);
            offTheNics.ifPresent(externalOffTheNics::add);
        });
    }

    /** Accepts the address unless it is barred, or its candidate is not confirmed. */
    private Optional<Hold> take(
            String key, AddressType type, IpAddress ip, Optional<Candidate> toConfirm, Runnable accept) {
        Optional<Hold> refusal = filters.neverPublished(ip)
                .or(() -> steps.bars(type, ip))
                .flatMap(barred -> invalid(key, ip + ", which cannot be published: " + barred))
                .or(() -> toConfirm
                        .flatMap(confirmation::doubt)
                        .flatMap(doubt -> refuse(key, doubt.reason(), ip + doubt.clause())));
        if (refusal.isEmpty()) {
            accept.run();
            String range = toConfirm
                    .filter(each -> !each.isKnownToTheCloud())
                    .flatMap(each -> confirmation.rangeOf(ip))
                    .map(cidr -> ", and in declared-cidr %s (%s)".formatted(cidr.value(), cidr.origin()))
                    .orElse("");
            reasons.put(ip, Reason.of(Rule.DECLARED, "declared by the Node" + range, Origin.of(key)));
        }
        return refusal;
    }

    private Optional<Candidate> match(IpAddress ip) {
        return candidates.stream()
                .filter(each -> each.range().isSingleHost() && each.ip().equals(ip))
                .min(Comparator.comparing(Candidate::isRouted)
                        .thenComparing(
                                each -> filters.publicNetworkOf(each.nic()).isPresent())
                        .thenComparing(ranking.order()));
    }

    private boolean isPublicAddress(IpAddress ip, Optional<Candidate> match) {
        return candidates.stream().anyMatch(each -> each.isTranslatedFrom(ip))
                || (match.isEmpty() && instance.accessAddresses().contains(ip));
    }

    private Optional<Hold> invalid(String key, String what) {
        return refuse(key, HoldReason.DECLARATION_INVALID, what);
    }

    private Optional<Hold> refuse(String key, HoldReason reason, String what) {
        String advice = reason == HoldReason.CLOUD_UNAVAILABLE
                ? ""
                : " Instance %s has: %s. To use one of these, %s"
                        .formatted(Text.printable(instance.id()), Candidate.describe(candidates), fix(key));
        return Optional.of(Hold.because(reason, "%s declares %s.%s".formatted(key, what, advice)));
    }

    private static String fix(String key) {
        return key.equals(NodeState.PROVIDED_NODE_IP)
                ? "change the kubelet's --node-ip, which Kubespray takes from ip in its inventory, and k3s and RKE2 from node-ip."
                : "change or remove the annotation.";
    }
}
