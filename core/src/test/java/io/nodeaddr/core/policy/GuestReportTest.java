package io.nodeaddr.core.policy;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Streams;
import io.nodeaddr.core.Situations;
import io.nodeaddr.core.cert.ServingCertPolicy;
import io.nodeaddr.core.cert.ServingCertPolicyTest;
import io.nodeaddr.core.cert.ServingRequest;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.CloudTraits;
import io.nodeaddr.core.model.GuestReport;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Network;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import io.nodeaddr.core.model.Subnet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules for a cloud that only repeats what the guest reports, and whose CCM selects by steps. */
class GuestReportTest {
    private static final Origin LINE = new Origin("cloud.conf", 7);

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            the guest's order        |                                   | a=10.0.0.9,10.0.0.1 b=10.0.0.2     |                                   | in=10.0.0.9
            a likely VIP is last     |                                   | a=10.0.0.2!,10.0.0.9               |                                   | in=10.0.0.9
            a static one is first    |                                   | a=10.0.0.2 b=10.1.0.9*             |                                   | in=10.1.0.9
            a running Node stays     |                                   | a=10.0.0.2 b=10.1.0.9              | running in=10.1.0.9 ex=10.1.0.9   | in=10.1.0.9
            the earliest range       | in=10.2.0.0/16 in=10.1.0.0/16 in=a | a=10.0.0.1 b=10.1.0.1 c=10.2.0.1  |                                   | in=10.2.0.1
            then the name, any case  | in=10.2.0.0/16 in=b               | a=10.0.0.1 B=10.1.0.1              |                                   | in=10.1.0.1
            then any, with a warning | in=10.2.0.0/16 in=c               | a=10.0.0.1 b=10.1.0.1              |                                   | in=10.0.0.1 warned
            each family by itself    | in=10.1.0.0/16                    | a=10.0.0.1,fd00::1 b=10.1.0.1,fd01::1 |                                | in=10.1.0.1 in=fd00::1 warned
            one ExternalIP           | in=a ex=b                         | a=10.0.0.1 b=10.1.0.9,10.1.0.1     |                                   | in=10.0.0.1 ex=10.1.0.9
            which stays              | in=a ex=b                         | a=10.0.0.1 b=10.1.0.9,10.1.0.1     | running in=10.0.0.1 ex=10.1.0.1   | in=10.0.0.1 ex=10.1.0.1
            two ranges on one NIC    | in=10.0.0.0/16 ex=10.1.0.0/16     | a=10.1.0.1,10.0.0.1                |                                   | in=10.0.0.1 ex=10.1.0.1
            no egress as ExternalIP  | in=a ex=a                         | a=10.0.0.200,10.0.0.1              | running in=10.0.0.1 ex=10.0.0.1   | in=10.0.0.1
            only external matches    | ex=10.1.0.0/16                    | a=10.0.0.1 b=10.1.0.1              |                                   | ex=10.1.0.1
            neither name             | in=c ex=d in=10.0.0.0/8           | a=10.0.0.1                         |                                   | NoMatchingNetwork
            neither, but declared    | in=c ex=d                         | a=10.0.0.1                         | ip=10.0.0.1                       | in=10.0.0.1
            an exclusion splits NICs | !in=10.0.0.0/16                   | a=10.0.0.1 b=10.1.0.1              |                                   | in=10.1.0.1 ex=10.0.0.1
            an excluded VIP          | !in=10.0.0.2/32                   | a=10.0.0.2,10.0.0.9                |                                   | in=10.0.0.9
            all are excluded         | !in=10.0.0.0/8                    | a=10.0.0.2                         |                                   | NoUsableAddress
            excluded though declared | !in=10.0.0.2/32                   | a=10.0.0.2,10.0.0.9                | kubelet=10.0.0.2                  | DeclarationInvalid
            excluded as external     | in=a ex=b !ex=10.1.0.2/32         | a=10.0.0.1 b=10.1.0.2,10.1.0.9     |                                   | in=10.0.0.1 ex=10.1.0.9
            --node-ip is external    | in=a ex=b                         | a=10.0.0.1 b=10.1.0.1              | kubelet=10.1.0.1                  | in=10.0.0.1 ex=10.1.0.1
            the annotation is not    | in=a ex=b                         | a=10.0.0.1 b=10.1.0.1              | ip=10.1.0.1                       | in=10.1.0.1
            a selector replaces      | in=a ex=c                         | a=10.0.0.1 b=10.1.0.1 c=10.2.0.1   | network=b                         | in=10.1.0.1 ex=10.2.0.1
            and does not fall        | in=a                              | a=10.0.0.1                         | network=b                         | NoMatchingNetwork
            a device's name selects  | in=b ex=a                         | a?=10.0.0.1 b?=10.1.0.1            |                                   | in=10.1.0.1 ex=10.0.0.1
            but moves nobody         | in=b ex=a                         | a?=10.0.0.1 b?=10.1.0.1            | running in=10.0.0.1 ex=10.0.0.1   | in=10.0.0.1 warned
            unless its address went  | in=b                              | a?=10.0.0.1 b?=10.1.0.1            | running in=10.1.0.7               | in=10.1.0.1
            static ones keep order   |                                   | a=10.0.0.10*,10.0.0.20*            |                                   | in=10.0.0.20
            a virtual IP is mended   |                                   | a=10.0.0.2/32,10.0.0.9/24          | running in=10.0.0.2               | in=10.0.0.9
            an IPv6 one is not taken |                                   | a=fd00::2/128,fd00::9/64           |                                   | in=fd00::9
            but may be a lease       |                                   | a=fd00::2/128,fd00::9/64           | running in=fd00::2                | in=fd00::2
            a gap holds              |                                   | a=10.0.0.1/24 b=                   | running in=10.1.0.1               | NicWithoutAddress
            a virtual IP fills none  |                                   | a=10.0.0.1/24 b=10.1.0.200/32      | running in=10.1.0.1               | NicWithoutAddress
            nor does another family  |                                   | a=10.0.0.1/24 b=fd01::1/64         | running in=10.1.0.1               | NicWithoutAddress
            a gap in the second      |                                   | a=10.0.0.1/24,fd00::1/64 b=10.1.0.1/24 | running in=10.1.0.1 in=fd01::1 | NicWithoutAddress
            a new lease is no gap    |                                   | a=10.0.0.1/24 b=10.1.0.7/24 c=     | running in=10.1.0.1               | in=10.1.0.7
            nor is a detached NIC    |                                   | a=10.0.0.1/24                      | running in=10.1.0.1               | in=10.0.0.1
            an annotation ends a gap |                                   | a=10.0.0.1/24 b=                   | running in=10.1.0.1 network=a     | in=10.0.0.1
            a new Node has no gap    |                                   | a=10.0.0.1/24 b=                   | in=10.1.0.1                       | in=10.0.0.1
            silence                  |                                   |                                    | running in=10.0.0.1 ip=10.0.0.1   | NoUsableAddress
            """)
    void decides(String situation, String steps, String nics, String has, String expected) {
        AddressPolicy policy =
                new AddressPolicy(Situations.policy("").settings(), selectors(steps), CloudTraits.DEFAULT, Map.of());
        Lookup found = Situations.found(reported("vm-1", nics));
        NodeState node = Situations.node(has);

        Decision decision = policy.decide(node, found, new NodeIndex());

        boolean warned = decision instanceof Decision.Publish publish
                && publish.fallback().isPresent();
        assertThat(Situations.outcome(decision) + (warned ? " warned" : "")).isEqualTo(expected);
        if (decision instanceof Decision.Publish publish) {
            NodeState written =
                    new NodeState(node.identity(), publish.addresses(), Map.of(), node.annotations(), false, false);
            assertThat(Situations.outcome(policy.decide(written, found, new NodeIndex())))
                    .isEqualTo(Situations.outcome(decision));
        }
    }

    @Test
    void aSitesFamiliesCountUnlessTheSettingsHaveTheirOwn() {
        Lookup found =
                Situations.found(reported("vm-1", "a=10.0.0.1,fd00::1", List.of(IpFamily.IPV6), Optional.empty()));

        assertThat(outcome("", "", found)).isEqualTo("in=fd00::1");
        assertThat(outcome("ip-families=ipv4", "", found)).isEqualTo("in=10.0.0.1");
    }

    @Test
    void anUnknownZoneHoldsANewNodeAlone() {
        Lookup found =
                Situations.found(reported("vm-1", "a=10.0.0.1", List.of(IpFamily.IPV4), Optional.of("no tags.")));

        assertThat(outcome("", "", found)).isEqualTo("ZoneUnknown");
        assertThat(outcome("", "running", found)).isEqualTo("in=10.0.0.1");
    }

    @Test
    void aReportedNameTakesNoInstanceThatAnotherNodeHolds() {
        Lookup found = new Lookup.Found(reported("vm-1", "a=10.0.0.1"), Lookup.Match.REPORTED_NAME);
        NodeIndex index = new NodeIndex();
        index.record("worker-1", found);
        assertThat(Situations.policy("").decide(Situations.node(""), found, index))
                .isInstanceOf(Decision.Publish.class);

        index.identify(new NodeIdentity("holder", "fake:///vm-1", ""));

        assertThat(((Decision.Hold) Situations.policy("").decide(Situations.node(""), found, index)).message())
                .contains("host name", "Node holder holds");
    }

    @Test
    void aCertificateNeedsARangeAndAnAddressThatNoOtherGuestReports() {
        ServingRequest request = ServingCertPolicyTest.request("worker-1", "worker-1 10.0.0.1");
        NodeIndex index = new NodeIndex();
        Decision decision = Situations.policy("")
                .decide(Situations.node(""), Situations.found(reported("vm-1", "a=10.0.0.1")), index);
        Function<String, String> objections = range -> new ServingCertPolicy(List.of(), List.of(Cidr.of(range)))
                .objections(request, decision, List.of(), (name, instance) -> false, index)
                .toString();

        assertThat(objections.apply("10.0.0.0/24")).isEqualTo("[]");
        assertThat(objections.apply("10.1.0.0/24")).contains("--serving-cert-cidr");
        index.expect("other");
        assertThat(objections.apply("10.0.0.0/24")).contains("every other Node");
        index.record("other", Situations.found(reported("vm-2", "a=10.0.0.2 b=10.0.0.1")));
        assertThat(objections.apply("10.0.0.0/24")).contains("Node other reports it too");
    }

    @Test
    void aNewNodeAloneGetsTheGivenLabels() {
        AddressPolicy policy = Situations.policy("").withNodeLabels(Map.of("example.com/site", "east"));
        Function<NodeState, Map<String, String>> labels = node -> NodeChange.between(
                        node,
                        policy.decide(node, Situations.found(reported("vm-1", "a=10.0.0.1")), new NodeIndex()),
                        NodeChange.Mode.WHOLE_NODE)
                .labels();

        assertThat(labels.apply(Situations.node(""))).containsEntry("example.com/site", "east");
        assertThat(labels.apply(Situations.node("running"))).isEmpty();
    }

    private static String outcome(String settings, String node, Lookup found) {
        return Situations.outcome(Situations.policy(settings).decide(Situations.node(node), found, new NodeIndex()));
    }

    /** {@code in=} or {@code ex=} with a range or a name, and with {@code !} in front for an exclusion. */
    private static Selectors selectors(String text) {
        return new Selectors(selector(text, "in=", Stream.of(AddressMatcher.ANY)), selector(text, "ex=", Stream.of()));
    }

    private static Selector selector(String text, String type, Stream<AddressMatcher> fallback) {
        Stream<AddressMatcher> ranges = cidrs(values(text, type)).stream().map(AddressMatcher.InRange::new);
        Stream<AddressMatcher> name = values(text, type)
                .filter(value -> !value.contains("/"))
                .map(value -> new AddressMatcher.OnNetwork(new Setting<>(value, LINE)));
        return new Selector(Streams.concat(ranges, name, fallback).toList(), cidrs(values(text, "!" + type)));
    }

    private static List<Setting<Cidr>> cidrs(Stream<String> values) {
        return values.flatMap(value -> Cidr.parse(value).stream())
                .map(cidr -> new Setting<>(cidr, LINE))
                .toList();
    }

    private static Stream<String> values(String text, String prefix) {
        return Splitter.on(' ')
                .omitEmptyStrings()
                .splitToStream(Strings.nullToEmpty(text))
                .filter(word -> word.startsWith(prefix))
                .map(word -> word.substring(prefix.length()));
    }

    private static Instance reported(String id, String nics) {
        return reported(id, nics, List.of(IpFamily.values()), Optional.empty());
    }

    /** A {@code ?} marks a network that the report does not name, {@code !} a likely VIP and {@code *} a static address, of which the highest is configured first. */
    private static Instance reported(String id, String text, List<IpFamily> families, Optional<String> zoneProblem) {
        List<Nic> nics = new ArrayList<>();
        values(text, "")
                .map(Splitter.on('=')::splitToList)
                .forEach(parts -> nics.add(new Nic(
                        parts.get(0),
                        nics.size(),
                        Network.named(parts.get(0).replace("?", "")),
                        Nic.Kind.PLAIN,
                        true,
                        Splitter.on(',')
                                .omitEmptyStrings()
                                .splitToStream(parts.get(1))
                                .map(GuestReportTest::address)
                                .toList(),
                        List.of())));
        Set<String> unnamed =
                nics.stream().map(Nic::id).filter(nic -> nic.endsWith("?")).collect(Collectors.toSet());
        return new Instance(
                id,
                "fake:///" + id,
                nics,
                false,
                List.of(),
                new Instance.Names(List.of(), List.of("worker-1")),
                new Instance.Placement("", "", "", Map.of(), zoneProblem),
                Instance.Membership.ACCEPTED,
                Optional.of(new GuestReport(
                        Optional.of("it is off.").filter(cause -> nics.isEmpty()),
                        unnamed,
                        Pattern.compile("([0-9.]+)\\*")
                                .matcher(Strings.nullToEmpty(text))
                                .results()
                                .map(match -> IpAddress.of(match.group(1)))
                                .sorted(Comparator.reverseOrder())
                                .toList(),
                        new Setting<>(families, LINE))));
    }

    private static Nic.Address address(String text) {
        Nic.Mark mark = text.endsWith("!") ? Nic.Mark.SECONDARY : Nic.Mark.UNMARKED;
        String plain = text.replaceAll("[!*]", "");
        Subnet subnet = plain.contains("/") ? Subnet.of(Cidr.of(plain)) : Subnet.UNKNOWN;
        return new Nic.Address(IpAddress.of(plain.replaceFirst("/.*", "")), mark, List.of(), subnet);
    }
}
