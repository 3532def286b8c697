package io.nodeaddr.core.policy.move;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import io.nodeaddr.core.Situations;
import io.nodeaddr.core.model.IpAddress;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MoveChecksTest {
    private static final Probe PROBE = new Probe(IpAddress.of("10.1.0.5"), IpAddress.of("10.2.0.5"));
    private static final MoveChecks DEFAULTS = new MoveChecks(true, Set.of(), false);

    /** A handshake is "mute", "bare" for no certificate, or the names in the certificate. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            broken                     | mute                | worker-1            |                    |
            working                    | worker-1            | worker-1            |                    | in-service
            drained                    | worker-1            | worker-1            | cordoned           |
            no certificate yet         | bare                | bare                | cordoned           |
            a wrong network            | worker-1            | mute                | cordoned           | kubelet
            silence proves nothing     | mute                | mute                |                    | kubelet
            a stranger on the new one  | worker-1            | stranger            | cordoned           | kubelet
            one that speaks no TLS     | worker-1            | bare                | cordoned           | kubelet
            a stranger on the old one  | stranger            | worker-1            |                    |
            a narrow certificate       | 10.1.0.5            | 10.1.0.5            | cordoned           | certificate
            that nobody would renew    | 10.1.0.5            | 10.1.0.5            | cordoned approves  | certificate
            that nodeaddr renews       | own 10.1.0.5        | own 10.1.0.5        | cordoned approves  |
            unless it approves none    | own 10.1.0.5        | own 10.1.0.5        | cordoned           | certificate
            a wide certificate         | 10.1.0.5 10.2.0.5   | 10.1.0.5 10.2.0.5   | cordoned           |
            broken, whatever it names  | mute                | 10.1.0.5            |                    |
            all are named              | 10.1.0.5            | mute                | routes             | kubelet in-service certificate routes
            a request lifts four       | 10.1.0.5            | mute                | routes requested   | kubelet
            a flag lifts one           | 10.1.0.5            | 10.1.0.5            | routes skip        | certificate routes
            no probe leaves the cloud  | 10.1.0.5            | mute                | routes unprobed    | routes
            nor does a missing port    | 10.1.0.5            | mute                | routes portless    | routes
            """)
    void fails(String situation, String onOld, String onNew, String given, String expected) {
        Set<String> flags = Set.copyOf(words(given));
        MoveChecks checks = new MoveChecks(
                !flags.contains("unprobed"),
                flags.contains("skip") ? Set.of(MoveCheck.IN_SERVICE) : Set.of(),
                flags.contains("approves"));
        Move move = move(
                flags.contains("requested"),
                flags.contains("routes") ? List.of(new FailedCheck(MoveCheck.ROUTES, "")) : List.of());
        Kubelet kubelet = new Kubelet(
                Situations.node("running"), flags.contains("portless") ? 0 : 10250, flags.contains("cordoned"));

        List<FailedCheck> failed = checks.failed(
                List.of(move), kubelet, Map.of(PROBE, new Probe.Result(handshake(onOld), handshake(onNew))));

        assertThat(failed).as(situation).map(each -> each.check().toString()).isEqualTo(words(expected));
    }

    @Test
    void aKubeletThatWasNotTriedIsPresumedToWork() {
        List<Move> moves = List.of(move(false, List.of()));

        assertThat(DEFAULTS.failed(moves, new Kubelet(Situations.node("running"), 10250, false), Map.of()))
                .map(FailedCheck::check)
                .containsExactly(MoveCheck.IN_SERVICE);
        assertThat(DEFAULTS.failed(moves, new Kubelet(Situations.node("running"), 10250, true), Map.of()))
                .isEmpty();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            broken                   | mute     | worker-1 | mute     |
            working                  | worker-1 | worker-1 | mute     | in-service
            silent in both families  | mute     | mute     | mute     | kubelet
            one that would lose IPv6 | mute     | worker-1 | worker-1 | kubelet in-service
            """)
    void aKubeletThatAnswersOnNoNewIpv6AddressIsJudgedByWhereItAnswers(
            String situation, String onOld, String onNew, String onOldIpv6, String expected) {
        Probe ipv6 = new Probe(IpAddress.of("fd00:1::5"), IpAddress.of("fd00:2::5"));

        List<FailedCheck> failed = DEFAULTS.failed(
                List.of(move(false, List.of()), new Move(ipv6.from(), Optional.of(ipv6.to()), false, ipv6, List.of())),
                new Kubelet(Situations.node("running"), 10250, false),
                Map.of(
                        PROBE,
                        new Probe.Result(handshake(onOld), handshake(onNew)),
                        ipv6,
                        new Probe.Result(handshake(onOldIpv6), handshake("mute"))));

        assertThat(failed).as(situation).map(each -> each.check().toString()).isEqualTo(words(expected));
    }

    @Test
    void anAddressWhereNoKubeletAnswersIsNotOfferedAsAnAnnotation() {
        FailedCheck inService = new FailedCheck(MoveCheck.IN_SERVICE, "");
        FailedCheck kubelet = new FailedCheck(MoveCheck.KUBELET, "");

        assertThat(MoveChecks.howToOverrule(List.of(inService), List.of(PROBE.to())))
                .contains("internal-ip=10.2.0.5");
        assertThat(MoveChecks.howToOverrule(List.of(kubelet, inService), List.of(PROBE.to())))
                .doesNotContain("internal-ip");
    }

    @Test
    void oneLostPacketDoesNotMakeAWorkingNodeLookBroken() {
        Iterator<String> answers =
                List.of("worker-1", "mute", "worker-1", "worker-1").iterator();

        Probe.Result result = PROBE.run(address -> handshake(answers.next()));

        assertThat(result.onOld().isOpen()).isTrue();
    }

    @Test
    void aLinkLocalAddressIsNeverDialled() {
        List<IpAddress> dialled = new ArrayList<>();

        new Probe(IpAddress.of("169.254.0.5"), PROBE.to()).run(address -> {
            dialled.add(address);
            return handshake("worker-1");
        });

        assertThat(dialled).containsOnly(PROBE.to());
    }

    private static Move move(boolean requested, List<FailedCheck> failedCloudChecks) {
        return new Move(PROBE.from(), Optional.of(PROBE.to()), requested, PROBE, failedCloudChecks);
    }

    private static Handshake handshake(String text) {
        if (text.equals("mute") || text.equals("bare")) {
            return Handshake.withoutCertificate(
                    text.equals("mute") ? Handshake.Connection.TIMEOUT : Handshake.Connection.OPEN);
        }
        Set<IpAddress> ips = words(text).stream()
                .flatMap(word -> IpAddress.parse(word).stream())
                .collect(Collectors.toSet());
        String subject = text.startsWith("own") ? "system:node:worker-1" : "kubelet";
        return new Handshake(
                Handshake.Connection.OPEN,
                Optional.of(new Handshake.Certificate(text, subject, Set.copyOf(words(text)), ips)));
    }

    private static List<String> words(String text) {
        return Splitter.on(' ').omitEmptyStrings().splitToList(Strings.nullToEmpty(text));
    }
}
