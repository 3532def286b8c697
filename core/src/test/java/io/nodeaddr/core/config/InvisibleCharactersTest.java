package io.nodeaddr.core.config;

import static io.nodeaddr.core.config.ConfSyntaxTest.parse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InvisibleCharactersTest {
    @ParameterizedTest
    @ValueSource(
            ints = {
                0xA0, 0x200B, 0xFEFF, 0x202F, 0x2060, 0xAD, 0x200E, 0x3000, 0x2028, 0x85, 0x0C, 0x3164, 0xFE0F, 0xE0001
            })
    void oneAroundANetworksNameIsNamedAndDropped(int point) {
        ConfFile file = parse("[Networking]\npublic-network-name = %1$s ext net%1$s\ninternal-network-name = %1$s"
                .formatted(Character.toString(point)));

        Networking settings = Networking.read(file, Optional.empty());

        assertThat(settings.publicNetworks()).extracting(Setting::value).containsExactly("ext net");
        assertThat(settings.internalNetworks()).isEmpty();
        assertThat(file.effectiveSettings()).extracting(EffectiveSetting::value).containsExactly("ext net");
        assertThat(file.warnings())
                .hasSize(2)
                .first()
                .asString()
                .startsWith("cloud.conf:2: public-network-name has the invisible character U+%04X (".formatted(point));
    }

    @Test
    void oneInsideANameStays() {
        ConfFile file = parse("[Networking]\npublic-network-name = ext\u00A0net");

        assertThat(file.section("Networking").names("public-network-name"))
                .extracting(Setting::value)
                .containsExactly("ext\u00A0net");
        assertThat(file.warnings()).singleElement().asString().contains("U+00A0 (no-break space)");
    }

    @ParameterizedTest
    @ValueSource(strings = {" a b ", "a\tb", "réseau", "网络", "cloud\u2601\uFE0F"})
    void whatCanBeSeenOrWasTypedIsLeftAlone(String name) {
        ConfFile file = parse("[Networking]\npublic-network-name = \"" + name + "\"");

        assertThat(file.section("Networking").names("public-network-name"))
                .extracting(Setting::value)
                .containsExactly(name);
        assertThat(file.warnings()).isEmpty();
    }

    @Test
    void aSecretKeepsItAndIsNotPrinted() {
        ConfFile file = parse("[Global]\npassword = \u00A0hunter2\u200B");

        assertThat(file.section("Global").secret("password").orElseThrow().value())
                .isEqualTo("\u00A0hunter2\u200B");
        assertThat(file.warnings())
                .singleElement()
                .hasToString("cloud.conf:2: password has the invisible characters U+00A0 (no-break space),"
                        + " U+200B (zero width space). Retype the value.");
    }

    @Test
    void aValueThatOnlyTheCcmReadsOrThatIsFromElsewhereIsCheckedToo() {
        ConfFile file = parse("[LoadBalancer]\nsubnet-id = a\u200B");

        file.noteSecret("clouds.yaml", "auth.password", new Setting<>("hunter2\u00A0", new Origin("clouds.yaml", 7)));

        assertThat(file.warnings())
                .map(ConfWarning::toString)
                .satisfiesExactly(
                        first -> assertThat(first).startsWith("cloud.conf:2: subnet-id has the invisible"),
                        second -> assertThat(second).startsWith("clouds.yaml:7: auth.password has the invisible"));
    }

    @Test
    void anErrorThatOneCausesNamesIt() {
        ConfFile file = parse("[Networking]\nexclude-cidr = 10.0.0.0/8\u00A0");
        var path = new Setting<>("/absent/ca.pem\u200B", new Origin("cloud.conf", 3));

        assertThatThrownBy(() -> Networking.read(file, Optional.empty())).hasMessageContaining("U+00A0");
        assertThatThrownBy(() -> new Environment(Map.of()).read(path)).hasMessageContaining("U+200B");
    }
}
