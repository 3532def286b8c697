package io.nodeaddr.metal.host;

import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Networking;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.HostReport;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import io.nodeaddr.core.policy.AddressPolicy;
import io.nodeaddr.core.policy.Decision;
import io.nodeaddr.core.policy.NodeIndex;
import io.nodeaddr.core.policy.Rule;
import io.nodeaddr.core.policy.Verdict;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the policy makes of this host.
 *
 * @param addresses the value for --node-ip: one address or one of each family. None if there is a problem
 * @param isSelected whether internal-network-name or internal-cidr is set
 * @param problem why there is no answer, and the fix
 */
public record NodeIp(List<IpAddress> addresses, List<Verdict> verdicts, boolean isSelected, Optional<String> problem) {

    /** The earlier answer counts as the Node's present InternalIPs. */
    public static NodeIp choose(HostFacts facts, ConfFile settings, List<IpAddress> earlier) {
        List<IpFamily> families = facts.apiServer().isEmpty()
                ? List.of(IpFamily.values())
                : facts.apiServer().stream().map(IpAddress::family).distinct().toList();
        Origin origin = Origin.of(facts.apiServer().isEmpty() ? "no ip-families" : "the API server's family");
        Instance instance = facts.instance();
        List<Attempt> attempts = families.stream()
                .map(family -> Attempt.of(
                        instance,
                        Networking.read(settings, Optional.of(new Setting<>(List.of(family), origin))),
                        earlier))
                .toList();
        Attempt attempt = attempts.stream()
                .filter(each -> !each.chosen().isEmpty())
                .findFirst()
                .orElse(attempts.get(0));
        Optional<String> problem = attempt.missingFamily().or(() -> attempt.tie(earlier));
        NodeIp answer = new NodeIp(
                attempt.chosen().stream().map(Verdict::ip).toList(),
                attempt.decision().verdicts(),
                attempt.hasSelectors(),
                Optional.empty());
        return problem.map(answer::refused).orElse(answer);
    }

    /** As the kubelet takes it. */
    public String value() {
        return addresses.stream().map(IpAddress::toString).collect(Collectors.joining(","));
    }

    /** The name of the device that has the first address. */
    String device() {
        return verdicts.stream()
                .filter(verdict -> verdict.publishedAs().isPresent() && verdict.isAbout(addresses.get(0)))
                .flatMap(verdict -> verdict.nic().stream())
                .map(Nic::id)
                .findFirst()
                .orElseThrow();
    }

    public NodeIp refused(String why) {
        return new NodeIp(List.of(), verdicts.stream().map(Verdict::withheld).toList(), isSelected, Optional.of(why));
    }

    private record Attempt(Instance instance, Networking settings, Decision decision) {
        static Attempt of(Instance instance, Networking settings, List<IpAddress> earlier) {
            List<NodeAddress> present = earlier.stream()
                    .map(ip -> NodeAddress.of(AddressType.INTERNAL_IP, ip.toString()))
                    .toList();
            NodeState node =
                    new NodeState(new NodeIdentity(instance.id(), "", ""), present, Map.of(), Map.of(), true, false);
            return new Attempt(
                    instance,
                    settings,
                    new AddressPolicy(settings)
                            .decide(node, new Lookup.Found(instance, Lookup.Match.NAME), new NodeIndex()));
        }

        boolean hasSelectors() {
            return !settings.internalNetworks().isEmpty()
                    || !settings.internalCidrs().isEmpty();
        }

        /** The first InternalIP of each family. */
        List<Verdict> chosen() {
            return decision.verdicts().stream()
                    .filter(verdict -> verdict.publishedAs().equals(Optional.of(AddressType.INTERNAL_IP))
                            && verdict.reason().rule() != Rule.KEPT)
                    .toList();
        }

        /** Half of a dual-stack answer is none, since the Node would lose a family. */
        Optional<String> missingFamily() {
            return settings.families().orElseThrow().value().stream()
                    .filter(family ->
                            chosen().stream().noneMatch(verdict -> verdict.ip().family() == family))
                    .findFirst()
                    .map(family ->
                            "No %s address of this host can be the node IP. Bring up its network, or correct the settings."
                                    .formatted(family));
        }

        /** The order of the devices is no reason to prefer one. */
        Optional<String> tie(List<IpAddress> earlier) {
            Verdict winner = chosen().get(0);
            HostReport host = instance.hostReport().orElseThrow();
            boolean hasReason = hasSelectors()
                    || winner.reason().origin().isPresent()
                    || earlier.contains(winner.ip())
                    || Stream.concat(host.towardsApiServer().stream(), host.byDefaultRoute().stream())
                            .anyMatch(place -> place.addresses().contains(winner.ip()));
            return decision.verdicts().stream()
                    .filter(other -> !hasReason
                            && other.reason().rule() == Rule.OUTRANKED
                            && other.ip().family() == winner.ip().family())
                    .filter(other ->
                            !other.nic().equals(winner.nic()) && !host.virtual().contains(other.ip()))
                    .findFirst()
                    .map(other ->
                            "Neither the API server's address nor a default route decides between %s and %s. Give --near, or set internal-network-name or internal-cidr."
                                    .formatted(winner.ip(), other.ip()));
        }
    }
}
