package io.nodeaddr.core.model;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IpAddressTest {
    @ParameterizedTest
    @CsvSource({
        "010.000.0.1, 10.0.0.1, global",
        "::ffff:10.0.0.1, 10.0.0.1, global",
        "2001:DB8:0:0:1:0:0:1, 2001:db8::1:0:0:1, global",
        "2001:db8:0:1:1:1:1:1, 2001:db8:0:1:1:1:1:1, global",
        "0:0:0:0:0:0:0:0, ::, unspecified",
        "127.8.8.8, 127.8.8.8, loopback",
        "169.254.169.252, 169.254.169.252, link-local",
        "FEBF::1, febf::1, link-local",
        "ff02::1, ff02::1, multicast",
        "255.255.255.255, 255.255.255.255, broadcast"
    })
    void printsAsInRfc5952(String text, String canonical, String scope) {
        assertThat(IpAddress.of(text)).hasToString(canonical).isEqualTo(IpAddress.of(canonical));
        assertThat(IpAddress.of(text).scope()).hasToString(scope);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "eth1",
                "cafe",
                "10.1",
                "10.0.0.256",
                " 10.0.0.1",
                "fe80::1%lo",
                "[::1]",
                "١٠.0.0.1",
                "1::2::3"
            })
    void takesNothingElseForAnAddress(String text) {
        assertThat(IpAddress.parse(text)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "10.1.2.3/16, 10.1.255.255, true",
        "10.1.0.0/16, 10.2.0.0, false",
        "0.0.0.0/0, 200.0.0.1, true",
        "0.0.0.0/0, ::1, false",
        "fd00::/64, fd00::ffff:0:0:1, true",
        "fd00::/65, fd00::ffff:0:0:1, false",
        "fd00::1/128, fd00::1, true",
        "fd00::1/128, fd00::, false"
    })
    void aRangeContainsByPrefix(String range, String address, boolean contained) {
        assertThat(Cidr.of(range).contains(IpAddress.of(address))).isEqualTo(contained);
    }
}
