package io.nodeaddr.core.policy;

import static net.jqwik.api.Arbitraries.just;

import io.nodeaddr.core.Situations;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.NodeState;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Tuple;

/** Generates situations from small pools of values, so that addresses often collide and selectors often match. */
final class Worlds {
    private static final Pattern ADDRESS = Pattern.compile("(?<=[=,>])[0-9a-f.:/]+");

    private Worlds() {}

    record World(String settings, String nics, String node) {
        Instance instance() {
            return Situations.instance(nics);
        }

        /** Each address and range as the notation spells it, with repeats, and read by no code under test. */
        List<String> reported() {
            return ADDRESS.matcher(nics).results().map(MatchResult::group).toList();
        }

        NodeState state() {
            return Situations.node(node);
        }

        Decision decide(NodeState state, Instance instance) {
            return Situations.policy(settings).decide(state, Situations.found(instance), new NodeIndex());
        }
    }

    static Arbitrary<World> any() {
        Arbitrary<String> ownKeys = Arbitraries.of(
                "internal-cidr=10.1.0.0/16",
                "internal-cidr=fd02::/16",
                "exclude-cidr=10.2.0.0/30,203.0.113.1/32",
                "ip-families=ipv6,ipv4",
                "secondary-addresses=keep",
                "other-networks=external");
        return Combinators.combine(joined(Arbitraries.oneOf(upstreamKeys(), ownKeys), "&", 0, 4), nics(), nodes())
                .as(World::new);
    }

    /** A cloud.conf as upstream takes it, and an instance whose NICs share no address. */
    static Arbitrary<World> beforeTheChangeOver() {
        return Combinators.combine(joined(upstreamKeys(), "&", 0, 3), nics(), just("running"))
                .as(World::new)
                .filter(world -> {
                    List<Object> all = world.instance().nics().stream()
                            .<Object>flatMap(nic ->
                                    Stream.concat(nic.addresses().stream().map(Nic.Address::ip), nic.routed().stream()))
                            .toList();
                    return Set.copyOf(all).size() == all.size();
                });
    }

    private static Arbitrary<String> upstreamKeys() {
        return Arbitraries.of(
                "internal-network-name=a",
                "internal-network-name=b",
                "public-network-name=c",
                "address-sort-order=10.2.0.0/16 fd01::/16",
                "ipv6-support-disabled");
    }

    private static Arbitrary<String> privateIps() {
        return Arbitraries.of(IntStream.rangeClosed(1, 5)
                .boxed()
                .flatMap(n ->
                        List.of("10.1.0." + n, "10.2.0." + n, "10.3.0." + n, "fd0" + (n % 2 + 1) + "::" + n).stream())
                .toList());
    }

    private static Arbitrary<String> publicIps() {
        return Arbitraries.integers().between(1, 6).map(n -> "203.0.113." + n);
    }

    private static Arbitrary<String> nics() {
        Arbitrary<String> extra = Arbitraries.oneOf(
                just(""), just(""), publicIps().map(ip -> ">" + ip), publicIps().map(ip -> ">>" + ip));
        Arbitrary<String> addresses = Combinators.combine(
                        Arbitraries.frequencyOf(Tuple.of(9, privateIps()), Tuple.of(1, just("169.254.0.1"))), extra)
                .as((ip, translated) -> ip.contains(":") ? List.of(ip, "") : List.of(ip, translated))
                .list()
                .uniqueElements(pair -> pair.get(0))
                .ofMinSize(1)
                .ofMaxSize(3)
                .map(pairs -> pairs.stream().map(pair -> String.join("", pair)).collect(Collectors.joining(",")));
        Arbitrary<String> nic = Combinators.combine(
                        Arbitraries.of("a", "b", "c"),
                        Arbitraries.of("", "", "", ":down", ":subport", ":pod"),
                        addresses,
                        Arbitraries.of("", "", ",10.9.0.1/32"))
                .as((network, kind, assigned, routed) -> network + kind + "=" + assigned + routed);
        Arbitrary<String> access = Arbitraries.oneOf(publicIps(), privateIps()).map(ip -> " access=" + ip);
        return Combinators.combine(Arbitraries.of("", "marked "), joined(nic, " ", 1, 4), joined(access, "", 0, 1))
                .as((marked, all, accessAddress) -> marked + bindEachOnce(all) + accessAddress);
    }

    /** No cloud translates one public address to two private ones. */
    private static String bindEachOnce(String nics) {
        Set<String> bound = new HashSet<>();
        return Pattern.compile(">+([0-9.]+)").matcher(nics).replaceAll(it -> bound.add(it.group(1)) ? it.group() : "");
    }

    private static Arbitrary<String> nodes() {
        Arbitrary<String> has = Arbitraries.oneOf(
                privateIps().map(ip -> "in=" + ip),
                Arbitraries.oneOf(publicIps(), privateIps()).map(ip -> "ex=" + ip),
                just("host=w"));
        Arbitrary<String> declares = Arbitraries.of(
                "",
                "",
                "",
                "",
                "network=b",
                "ip=::1",
                "ip=10.9.0.1",
                "kubelet=10.1.0.1",
                "kubelet=203.0.113.2",
                "external=10.2.0.1",
                "external=10.9.0.1",
                "network=c",
                "ip=10.3.0.1");
        return Combinators.combine(Arbitraries.of("", "running"), joined(has, " ", 0, 5), declares)
                .as((running, addresses, annotation) -> running + " " + addresses + " " + annotation);
    }

    private static Arbitrary<String> joined(Arbitrary<String> items, String separator, int least, int most) {
        return items.list().ofMinSize(least).ofMaxSize(most).map(list -> String.join(separator, list));
    }
}
