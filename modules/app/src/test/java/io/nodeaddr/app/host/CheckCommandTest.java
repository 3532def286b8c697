package io.nodeaddr.app.host;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckCommandTest {
    private static final String ADD_STAND_IN = "address add 169.254.169.252/31 dev lo scope host noprefixroute";
    private static final String DELETE_STAND_IN = "address del 169.254.169.252/31 dev lo";
    private static final String DELETE = "address del 169.254.169.252/32 dev lo";
    private static final String ADD_FIXED = "address add 169.254.169.252/32 dev lo scope host";
    private static final String ADD_ORIGINAL = "address add 169.254.169.252/32 dev lo scope global";

    @Test
    void reportsWithoutChanging() {
        RecordedIp ip = new RecordedIp("metadata-proxy");

        Outcome outcome = Outcome.of(ip, "check");

        assertThat(outcome.exitCode()).isEqualTo(1);
        assertThat(outcome.out())
                .startsWith("169.254.169.252/32 on lo has scope global")
                .hasLineCount(1);
        assertThat(outcome.err()).contains("host check --fix");
        assertThat(ip.changes).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ordinary", "unnumbered", "ipv6-next-hop"})
    void leavesAHealthyHostAlone(String host) {
        RecordedIp ip = new RecordedIp(host);

        assertThat(Outcome.of(ip, "check").exitCode()).isZero();
        assertThat(Outcome.of(ip, "check", "--fix").exitCode()).isZero();
        assertThat(ip.changes).isEmpty();
    }

    @Test
    void holdsTheAddressWhileItFixes() {
        RecordedIp ip = new RecordedIp("metadata-proxy");

        assertThat(Outcome.of(ip, "check", "--fix"))
                .isEqualTo(new Outcome(0, "169.254.169.252/32 on lo now has scope host.\n", ""));
        assertThat(ip.changes).containsExactly(ADD_STAND_IN, DELETE, ADD_FIXED, DELETE_STAND_IN);
    }

    @Test
    void fixesADummyDeviceUnlessItIsTheUplink() {
        RecordedIp ip = new RecordedIp("dummies");

        assertThat(Outcome.of(ip, "check", "--fix").exitCode()).isZero();
        assertThat(ip.changes)
                .contains("address add 169.254.20.10/32 dev nodelocaldns scope host")
                .allMatch(change -> change.contains("169.254.20.10/"));
    }

    @Test
    void keepsAttributesAndSiblings() {
        RecordedIp ip = new RecordedIp("siblings");

        assertThat(Outcome.of(ip, "check", "--fix").out()).hasLineCount(3);
        assertThat(ip.changes)
                .containsSequence(
                        "address del 169.254.169.253/24 dev lo",
                        "address del 169.254.169.252/24 dev lo",
                        "address add 169.254.169.252/24 dev lo scope host label lo:md broadcast 169.254.169.255"
                                + " metric 7 valid_lft 1000 preferred_lft 500",
                        "address add 169.254.169.253/24 dev lo scope host")
                .contains("address add 169.254.1.1 peer 169.254.1.2/32 dev lo scope host noprefixroute")
                .noneMatch(change -> change.contains("198.51.100.7"));
    }

    @Test
    void sparesARoutableSiblingAndFixesTheRest() {
        RecordedIp ip = new RecordedIp("bystander");

        Outcome outcome = Outcome.of(ip, "check", "--fix");

        assertThat(outcome.exitCode()).isEqualTo(1);
        assertThat(outcome.err()).contains("169.1.1.1/8 on lo is in the same subnet");
        assertThat(ip.changes).containsExactly(ADD_STAND_IN, DELETE, ADD_FIXED, DELETE_STAND_IN);
    }

    @Test
    void finishesAfterARunThatWasKilled() {
        RecordedIp ip = new RecordedIp("killed-fix");

        assertThat(Outcome.of(ip, "check", "--fix").exitCode()).isZero();
        assertThat(ip.changes).containsExactly(DELETE, ADD_FIXED);
    }

    @Test
    void stopsWhenTheFirstStepIsRefused() {
        RecordedIp ip = new RecordedIp("metadata-proxy", 1);

        assertThat(Outcome.of(ip, "check", "--fix").err()).contains("It is unchanged.");
        assertThat(ip.changes).containsExactly(ADD_STAND_IN);
    }

    @Test
    void putsTheAddressBackWhenItFailsHalfway() {
        RecordedIp ip = new RecordedIp("metadata-proxy", 3);

        Outcome outcome = Outcome.of(ip, "check", "--fix");

        assertThat(outcome.exitCode()).isEqualTo(1);
        assertThat(outcome.out()).isEmpty();
        assertThat(outcome.err()).contains("No buffer space available", "put back as it was");
        assertThat(ip.changes).containsExactly(ADD_STAND_IN, DELETE, ADD_FIXED, ADD_ORIGINAL, DELETE_STAND_IN);
    }

    @Test
    void keepsTheStandInWhenPuttingBackFailsToo() {
        RecordedIp ip = new RecordedIp("metadata-proxy", 3, 4);

        assertThat(Outcome.of(ip, "check", "--fix").err())
                .contains("Run `ip " + ADD_ORIGINAL + "`, then `ip " + DELETE_STAND_IN + "`.");
        assertThat(ip.changes).doesNotContain(DELETE_STAND_IN);
    }

    @ParameterizedTest
    @ValueSource(strings = {"default via 10.0.0.1 dev eth0\n", "[{\"ifname\":", "{}"})
    void doesNotTakeOtherOutputForAHealthyHost(String output) {
        Outcome outcome = Outcome.of(arguments -> output, "check");

        assertThat(outcome.exitCode()).isEqualTo(1);
        assertThat(outcome.err()).contains("not a JSON list").hasLineCount(1);
    }
}
