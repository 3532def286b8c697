package io.nodeaddr.core.config;

import static io.nodeaddr.core.config.ConfSyntaxTest.parse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In the tables, "&" stands for a line break. */
class ConfAdviceTest {
    private static ConfFile read(String text) {
        ConfFile file = parse(text.replace('&', '\n'));
        file.section("Global").string("auth-url");
        file.section("Global").secret("password");
        Networking.read(file, Optional.empty());
        return file;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            [Networking]&internal-netwrok-name = a  | 2 | Did you mean internal-network-name?
            [Networking]&internal-network = a       | 2 | Did you mean internal-network-name?
            [Networking]&colour = blue              | 2 | unknown key colour has no effect
            [Global]&AuthURL = x                    | 2 | Did you mean auth-url?
            [Network]&internal-cidr = 10.0.0.0/8    | 1 | Did you mean [Networking]?
            [Global]&internal-cidr = 10.0.0.0/8     | 2 | Move it to [Networking]
            [Networking]&password = hunter2         | 2 | Move it to [Global]
            [Networking "a"]&ip-families = ipv4     | 2 | Move it to plain [Networking]
            [Networking]&hunter2                    | 2 | this line has no effect
            [Networking]&internal-network-name = a,b  | 2 | names one network called "a,b"
            [Networking]&public-network-name = [a b]  | 2 | names one network called "[a b]"
            [Networking]&public-network-name = 'a'  | 2 | single quotes
            [Networking]&address-sort-order = 10.0.0.1 | 2 | as in 10.0.0.1/32
            [Networking]&ip-families=ipv4&ip-families=ipv6 | 2 | set again on line 3
            [Networking]&ip-families=ipv6&ipv6-support-disabled | 3 | loses to ip-families
            [Networking]&internal-network-name=a&public-network-name=a | 2 | also a public-network-name
            [Global]&password = hun&hunter2         | 3 | join the two
            [Networking]&internal-network-name = 10.0.0.0/8 | 2 | use internal-cidr
            [Networking]&internal-cidr=10.1.0.0/16&exclude-cidr=10.0.0.0/8 | 2 | selects nothing
            [Global]&password = hunter2#x           | 2 | cuts password short
            [Global]&password = ;hunter2            | 2 | cuts password short
            [Networking]&internal-network-name = “k8s” | 2 | typographic quotes
            [Global]&password = “hunter2”           | 2 | typographic quotes
            """)
    void warnsOfAProbableMistake(String text, int line, String advice) {
        assertThat(read(text).warnings())
                .singleElement()
                .asString()
                .startsWith("cloud.conf:" + line + ": ")
                .contains(advice)
                .doesNotContain("hunter2");
    }

    @Test
    void isQuietAboutOtherProgramsKeysAndHonestComments() {
        ConfFile file = read("[Global]&password = hunter2 # rotated&[Global \"other\"]&auth-url=x&[LoadBalancer]&"
                + "floating-network-id=&[BlockStorage]&bs-version=v2&[Networking]&internal-cidr=&ip-families=\"\"");

        assertThat(file.warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            exclude-cidr = 10.0.0.0/8, 10.0.0.0/33 | "10.0.0.0/33"
            internal-cidr = 10.0.0.5               | as in 10.0.0.5/32
            ip-families = ipv5                     | Use one of: IPv4, IPv6
            secondary-addresses = kepp             | Did you mean "keep"?
            address-types = ExternalIP, Hostname   | Add InternalIP
            ipv6-support-disabled = maybe          | true or false
            """)
    void refusesWhatCannotBeRight(String line, String cause) {
        assertThatThrownBy(() -> read("[Networking]&" + line))
                .hasMessageStartingWith("cloud.conf:2: ")
                .hasMessageContaining(cause);
    }

    @Test
    void aSecretOnAnotherKeysLineIsRefusedUnseen() {
        assertThatThrownBy(() -> read("[Global]&auth-url = x password=hunter2"))
                .hasMessageContaining("a line of its own")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void theEffectiveSettingsHoldNoSecret() {
        ConfFile file = read("[Global]&password = hunter2&auth-url = https://me:hunter2@keystone/v3");

        assertThat(file.effectiveSettings())
                .extracting(EffectiveSetting::value)
                .containsExactly("https://(hidden)@keystone/v3", "(hidden)");
    }
}
