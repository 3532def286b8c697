package io.nodeaddr.core.policy;

import static io.nodeaddr.core.model.AddressType.EXTERNAL_IP;
import static io.nodeaddr.core.model.AddressType.INTERNAL_IP;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.model.Origin;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Reads a Node's annotations into a {@link Declaration}, and stops at the first address that cannot be taken. */
record DeclarationReader(
        Candidates candidates, Ranking ranking, Function<IpFamily, Selection> selections, Ownership ownership) {
    Declaration read() {
        Declaration internal = readInternal(candidates.node().internalIpAnnotation());
        return internal.problem().isPresent() ? internal : readExternal(internal);
    }

    private Declaration readInternal(String key) {
        NodeState node = candidates.node();
        List<IpAddress> ips = node.ipsIn(key);
        if (ips.stream().map(IpAddress::family).distinct().count()
                != node.itemsOf(key).size()) {
            return invalid(Declaration.NONE, key, quoted(key) + ", which is not an IP address or one of each family");
        }
        return takeAll(Declaration.NONE, ips, (soFar, ip) -> takeInternal(soFar, key, ip));
    }

    private Declaration readExternal(Declaration internal) {
        String key = NodeState.EXTERNAL_IP;
        List<IpAddress> ips = candidates.node().ipsIn(key);
        long items = candidates.node().itemsOf(key).stream()
                .filter(item -> !item.isEmpty())
                .count();
        if (ips.size() != items || items > NodeState.MOST_DECLARED_IPS) {
            return invalid(
                    internal,
                    key,
                    "%s, which is not a comma list of at most %d IP addresses"
                            .formatted(quoted(key), NodeState.MOST_DECLARED_IPS));
        }
        return takeAll(internal, ips, this::takeExternal);
    }

    private static Declaration takeAll(
            Declaration start, List<IpAddress> ips, BiFunction<Declaration, IpAddress, Declaration> take) {
        Declaration declaration = start;
        for (IpAddress ip : ips) {
            if (declaration.problem().isEmpty()) {
                declaration = take.apply(declaration, ip);
            }
        }
        return declaration;
    }

    private Declaration takeInternal(Declaration soFar, String key, IpAddress ip) {
        if (ip.scope() == IpAddress.Scope.LOOPBACK || ip.scope() == IpAddress.Scope.UNSPECIFIED) {
            return soFar.preferring(ip.family());
        }
        Optional<Candidate> match = match(ip);
        boolean followsCcm = key.equals(NodeState.PROVIDED_NODE_IP) && !candidates.hasSelectors();
        boolean isPublic = match.filter(each -> !each.isRouted())
                .map(each -> candidates.onPublicNetwork(each.nic()).isPresent()
                        || (followsCcm && selections.apply(ip.family()).isOnlyExternal(each)))
                .orElseGet(() -> isPublicAddress(ip, match));
        return isPublic
                ? take(soFar, key, ip, EXTERNAL_IP, Optional.empty())
                : take(soFar, key, ip, INTERNAL_IP, match.or(() -> Optional.of(Candidate.declared(ip))));
    }

    private Declaration takeExternal(Declaration soFar, IpAddress ip) {
        if (soFar.external().contains(ip)) {
            return soFar;
        }
        if (soFar.find(ip).isPresent()) {
            return invalid(
                    soFar,
                    NodeState.EXTERNAL_IP,
                    "%s, which %s declares as an InternalIP"
                            .formatted(ip, candidates.node().internalIpAnnotation()));
        }
        Optional<Candidate> match = match(ip);
        boolean isAssigned = match.filter(each -> !each.isRouted()).isPresent() || isPublicAddress(ip, match);
        return take(
                soFar,
                NodeState.EXTERNAL_IP,
                ip,
                EXTERNAL_IP,
                isAssigned ? Optional.empty() : match.or(() -> Optional.of(Candidate.declared(ip))));
    }

    private Declaration take(
            Declaration soFar, String key, IpAddress ip, AddressType type, Optional<Candidate> candidate) {
        Optional<Reason> barred = candidates.neverPublishedAs(type, ip);
        if (barred.isPresent()) {
            return invalid(soFar, key, ip + ", which cannot be published: " + barred.get());
        }
        Optional<Ownership.Problem> problem = candidate.flatMap(ownership::problemWith);
        if (problem.isPresent()) {
            return soFar.refused(Messages.declarationRefused(
                    problem.get().reason(), key, ip + problem.get().clause(), candidates));
        }
        String range = candidate
                .filter(each -> !each.isKnownToTheCloud())
                .flatMap(each -> ownership.declaredRangeOf(ip))
                .map(cidr -> ", and in declared-cidr %s (%s)".formatted(cidr.value(), cidr.origin()))
                .orElse("");
        return soFar.with(new Declaration.Address(
                ip, type, candidate, Reason.of(Rule.DECLARED, "declared by the Node" + range, Origin.of(key))));
    }

    private Optional<Candidate> match(IpAddress ip) {
        return candidates.all().stream()
                .filter(each -> each.range().isSingleHost() && each.ip().equals(ip))
                .min(Comparator.comparing(Candidate::isRouted)
                        .thenComparing(
                                each -> candidates.onPublicNetwork(each.nic()).isPresent())
                        .thenComparing(ranking.order()));
    }

    private boolean isPublicAddress(IpAddress ip, Optional<Candidate> match) {
        return candidates.all().stream().anyMatch(each -> each.isTranslatedFrom(ip))
                || (match.isEmpty() && candidates.instance().accessAddresses().contains(ip));
    }

    private Declaration invalid(Declaration soFar, String key, String what) {
        return soFar.refused(Messages.declarationRefused(HoldReason.DECLARATION_INVALID, key, what, candidates));
    }

    private String quoted(String key) {
        return Text.quote(candidates.node().annotation(key).orElseThrow());
    }
}
