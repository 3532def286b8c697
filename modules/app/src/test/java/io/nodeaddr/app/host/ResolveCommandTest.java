package io.nodeaddr.app.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.metal.host.Ip;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResolveCommandTest {
    private static final Ip UNUSED = arguments -> {
        throw new AssertionError("ip was run");
    };

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        lo, past link-local and host-scope addresses | unnumbered    | 127.0.0.1 | 198.51.100.7
        lo, whatever the uplink has                  | ordinary      | 127.0.0.1 | 198.51.100.7
        lo, the one that the route names             | ipv6-next-hop | 127.0.0.1 | 198.51.100.7
        lo, IPv6                                     | ipv6-next-hop | ::1       | 2001:db8::7
        lo, IPv6 written in full                     | ipv6-next-hop | 0:0:0:0:0:0:0:1 | 2001:db8::7
        the uplink address in the subnet of the gateway | ordinary   | 0.0.0.0   | 10.128.0.5
        unnumbered uplink: lo before a later route   | unnumbered    | 0.0.0.0   | 198.51.100.7
        IPv4 route with IPv6 next hops               | ipv6-next-hop | 0.0.0.0   | 198.51.100.7
        IPv6 route with a link-local next hop        | ipv6-next-hop | ::        | 2001:db8::7
        lowest metric among main unicast routes      | metrics       | 0.0.0.0   | 10.9.0.5
        multipath, first link without carrier        | multipath     | 0.0.0.0   | 10.9.0.5
        stable before tentative and deprecated       | renumbering   | ::        | 2001:db8:2::5
        only the other family has a default route    | renumbering   | 0.0.0.0   | 10.128.0.5
        no route, one address besides a bridge       | booting       | 0.0.0.0   | 10.128.0.5
        """)
    void printsTheAddressAlone(String situation, String host, String asked, String expected) {
        assertThat(Outcome.of(new RecordedIp(host), "resolve", asked)).isEqualTo(new Outcome(0, expected + "\n", ""));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        never the other family | unnumbered     | ::1       | no usable global IPv6 address on lo
        nor the other way      | no-route       | 127.0.0.1 | no usable global IPv4 address on lo
        link-local only        | metadata-proxy | 127.0.0.1 | 169.254.169.252/32 on lo (link-local)
        link-local uplink      | metadata-proxy | 0.0.0.0   | Devices with a default route: eth0.
        tentative              | booting        | ::        | 2001:db8::5/64 on eth0 (tentative)
        device down            | dummies        | 0.0.0.0   | 10.96.0.10/32 on nodelocaldns (down)
        nothing to choose by   | no-route       | 0.0.0.0   | 10.128.0.5/24 on eth0, 10.9.0.5/24 on eth1
        """)
    void failsWithWhatItSaw(String situation, String host, String asked, String expected) {
        Outcome outcome = Outcome.of(new RecordedIp(host), "resolve", asked);

        assertThat(outcome.exitCode()).isEqualTo(1);
        assertThat(outcome.out()).isEmpty();
        assertThat(outcome.err()).contains(expected).hasLineCount(1);
    }

    @Test
    void warnsWhenOnlyTheOrderDecides() {
        Outcome outcome = Outcome.of(new RecordedIp("no-route"), "resolve", "::1");

        assertThat(outcome.out()).isEqualTo("2001:db8::8\n");
        assertThat(outcome.err()).contains("over 2001:db8::7/128 on lo");
    }

    @ParameterizedTest
    @ValueSource(strings = {"10.0.0.7", "127.0.0.2", "169.254.1.1", "2001:DB8::1"})
    void printsAnyOtherAddressAsItIs(String address) {
        assertThat(Outcome.of(UNUSED, "resolve", address)).isEqualTo(new Outcome(0, address + "\n", ""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "localhost", "10.0.0.7/24", "127.0.0.1,::1", "\033[2J"})
    void refusesWhatIsNotAnAddress(String text) {
        Outcome outcome = Outcome.of(UNUSED, "resolve", text);

        assertThat(outcome.exitCode()).isEqualTo(2);
        assertThat(outcome.out()).isEmpty();
        assertThat(outcome.err()).contains("is not an IP address").doesNotContain("\033[2J");
    }
}
