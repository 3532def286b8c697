package io.nodeaddr.core.cert;

import com.google.common.base.Ascii;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.policy.Decision;
import io.nodeaddr.core.policy.Neighbours;
import io.nodeaddr.core.policy.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Which kubelet serving certificates may be approved, as a pure function. A request is approved when there is no
 * objection to it. Each objection is a sentence or two that names the cause and the fix.
 */
public record ServingCertPolicy(List<String> dnsSuffixes, List<Cidr> cidrs) {
    private static final int MOST_NAMES = 100;
    private static final Set<Set<String>> USAGES = Set.of(
            Set.of("digital signature", "server auth"), Set.of("digital signature", "server auth", "key encipherment"));
    private static final Pattern RESERVED = Pattern.compile(
            "(?s).*\\*.*|localhost(\\..*)?|.*\\.localhost|kubernetes|kubernetes\\.default.*|.*\\.svc(\\..*)?");

    public ServingCertPolicy {
        dnsSuffixes = dnsSuffixes.stream()
                .map(suffix -> Ascii.toLowerCase(suffix).replaceAll("^\\.|\\.$", ""))
                .toList();
        cidrs = List.copyOf(cidrs);
    }

    /** What is wrong with the request whatever the cloud says. Such a request costs no cloud call. */
    public static List<String> flaws(ServingRequest request) {
        List<String> flaws = new ArrayList<>();
        if (request.nodeName().isEmpty() || !request.groups().contains("system:nodes")) {
            flaws.add("The requester " + Text.quote(request.requester()) + " is not a node.");
        }
        List<String> subject = List.of("CN=" + request.requester(), "O=system:nodes");
        if (!request.subject().stream().sorted().toList().equals(subject)) {
            flaws.add("The subject is %s, and must be %s."
                    .formatted(Text.quote(Text.list(request.subject())), Text.quote(Text.list(subject))));
        }
        if (!USAGES.contains(Set.copyOf(request.usages()))) {
            flaws.add("The usages are %s, and must be digital signature and server auth."
                    .formatted(Text.quote(Text.list(request.usages()))));
        }
        if (!isStrong(request.key())) {
            flaws.add("The key must be ECDSA on P-256, P-384 or P-521, Ed25519, or RSA of 2048 to 8192 bits.");
        } else if (!request.signatureIsValid()) {
            flaws.add("The signature is not valid for the key, or uses a weak hash.");
        }
        if (!request.unexpected().isEmpty()) {
            flaws.add("A kubelet does not ask for " + Text.printable(Text.list(request.unexpected())) + ".");
        }
        int names = request.dnsNames().size() + request.ips().size();
        if (names == 0 || names > MOST_NAMES) {
            flaws.add("It has %d DNS and IP SANs, and must have 1 to %d.".formatted(names, MOST_NAMES));
        }
        request.dnsNames().stream()
                .limit(MOST_NAMES)
                .filter(name -> RESERVED.matcher(Ascii.toLowerCase(name)).matches())
                .forEach(name -> flaws.add("DNS SAN " + Text.quote(name) + " is reserved, and is never a node's."));
        return flaws;
    }

    /** The objection to a request whose Node does not exist. */
    public static String noSuchNode(String name) {
        return "There is no Node " + Text.quote(name) + ". The request is looked at again when it registers.";
    }

    private static boolean isStrong(ServingRequest.Key key) {
        return switch (key.algorithm()) {
            case RSA -> key.bits() >= 2048 && key.bits() <= 8192;
            case ECDSA -> key.bits() >= 256;
            case ED25519 -> true;
            case OTHER -> false;
        };
    }

    /**
     * Judges a request against its Node's Decision, which must rest on facts fetched after the request was made.
     *
     * @param kept the addresses that the Node has while its move waits. The kubelet has to renew its certificate for them
     * @param claims whether there is a Node of this name that claims the instance, or may
     */
    public List<String> objections(
            ServingRequest request,
            Decision decision,
            List<IpAddress> kept,
            BiPredicate<String, Instance> claims,
            Neighbours neighbours) {
        List<String> flaws = flaws(request);
        if (!flaws.isEmpty()) {
            return flaws;
        }
        if (!(decision instanceof Decision.Publish publish)) {
            return List.of("The Node is held. " + ((Decision.Hold) decision).message());
        }
        Instance instance = publish.instance();
        SortedSet<String> names = InstanceNames.inDns(instance, dnsSuffixes);
        SortedSet<String> nodeNames = new TreeSet<>(names);
        nodeNames.addAll(InstanceNames.addresses(publish));
        String known = Text.printable("one of the names of instance " + instance.id() + " (" + Text.list(names) + ")");
        List<String> objections = new ArrayList<>();
        if (!nodeNames.contains(request.nodeName())) {
            objections.add(
                    "The Node's name %s is not %s. Name the Node after its instance, add its domain with --serving-cert-dns-suffix, or put the name in a tag of the instance and give that tag's key with --serving-cert-name-tag."
                            .formatted(Text.quote(request.nodeName()), known));
        }
        Stream.concat(
                        nodeNames.stream()
                                .filter(name -> !name.equals(request.nodeName()) && claims.test(name, instance)),
                        sharingALine(publish, neighbours))
                .distinct()
                .forEach(name -> objections.add("Node %s also claims the instance. Delete the Node that is not real."
                        .formatted(Text.quote(name))));
        if (instance.membership() == Instance.Membership.UNTAGGED) {
            objections.add("The instance lacks the cluster's tag. Tag it if it belongs to this cluster.");
        }
        request.dnsNames().stream()
                .filter(name -> !names.contains(Ascii.toLowerCase(name)))
                .forEach(name -> objections.add(
                        "DNS SAN %s is not %s. Add its domain with --serving-cert-dns-suffix, name a tag that holds it with --serving-cert-name-tag, or keep it off the Node with address-types."
                                .formatted(Text.quote(name), known)));
        request.ips()
                .forEach(ip ->
                        objection(ip, kept.contains(ip), publish, neighbours).ifPresent(objections::add));
        return objections;
    }

    /** A Node that is named after an alias of several hosts would otherwise get a certificate for them all. */
    private static Stream<String> sharingALine(Decision.Publish publish, Neighbours neighbours) {
        Instance instance = publish.instance();
        return publish.verdicts().stream()
                .map(Verdict::ip)
                .filter(ip ->
                        instance.isFromHostsFile() && instance.whyUnusable(ip).isEmpty())
                .flatMap(ip -> neighbours.holdersOf(ip, instance.id()).nodes().stream());
    }

    private Optional<String> objection(IpAddress ip, boolean isKept, Decision.Publish publish, Neighbours neighbours) {
        List<Verdict> verdicts =
                publish.verdicts().stream().filter(each -> each.isAbout(ip)).toList();
        if (verdicts.stream().noneMatch(each -> each.publishedAs().isPresent() || (isKept && mayBeKept(each)))) {
            String why = verdicts.isEmpty()
                    ? "the instance does not have it"
                    : verdicts.get(0).reason().toString();
            return Optional.of(
                    "IP SAN %s is not published for the Node: %s. The kubelet asks again within 15 minutes of its Node being right, or at once if you delete this request. If the address should be published, see nodeaddr explain."
                            .formatted(ip, why));
        }
        if (publish.instance().guestReport().isPresent()) {
            return doubtOfGuest(ip, publish.instance(), neighbours);
        }
        if (verdicts.stream().anyMatch(ServingCertPolicy::isProof)
                || cidrs.stream().anyMatch(cidr -> cidr.contains(ip))) {
            return Optional.empty();
        }
        String kind = switch (verdicts.get(0).source()) {
            case NIC, NAT -> "belongs to a secondary address";
            case ROUTED -> "is only routed to the instance";
            case FREE_TEXT -> "is free text that the cloud does not check";
            case DECLARED -> "is only declared by the Node";
        };
        return Optional.of("IP SAN %s %s. If such addresses are nodes' own, list their range with --serving-cert-cidr."
                .formatted(ip, kind));
    }

    private Optional<String> doubtOfGuest(IpAddress ip, Instance instance, Neighbours neighbours) {
        String claim = "IP SAN " + ip + " is only the guest's word";
        if (cidrs.stream().noneMatch(cidr -> cidr.contains(ip))) {
            return Optional.of(claim + ". List the ranges that hold nodes alone with --serving-cert-cidr.");
        }
        Neighbours.Holders holders = neighbours.holdersOf(ip, instance.id());
        if (!holders.nodes().isEmpty()) {
            return Optional.of(
                    "%s, and the guest of Node %s reports it too. Remove it from one of them, or add it to exclude-cidr."
                            .formatted(claim, Text.list(holders.nodes())));
        }
        return holders.complete()
                ? Optional.empty()
                : Optional.of(claim + ". It is looked at again when the cloud has answered for every other Node.");
    }

    /** A node writes its own list, so it keeps only what is its instance's alone, and what rule 1 does not bar. */
    private static boolean mayBeKept(Verdict verdict) {
        return isAssigned(verdict) && !verdict.reason().rule().barsForGood();
    }

    private static boolean isProof(Verdict verdict) {
        return isAssigned(verdict) && !verdict.markedSecondary();
    }

    private static boolean isAssigned(Verdict verdict) {
        return verdict.source() == Verdict.Source.NIC || verdict.source() == Verdict.Source.NAT;
    }
}
