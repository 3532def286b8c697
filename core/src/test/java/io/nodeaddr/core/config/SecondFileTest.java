package io.nodeaddr.core.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SecondFileTest {
    private static ConfFile both(String second) {
        String first =
                "[Networking]\ninternal-network-name = a\ninternal-network-name = b\nexclude-cidr = 10.9.0.0/16\n";
        return ConfFile.parse("cloud.conf", first.getBytes(UTF_8))
                .withSection(Networking.SECTION, ConfFile.parse("own.conf", second.getBytes(UTF_8)));
    }

    @Test
    void aKeyReplacesAllOfItsValuesAndNoOtherKey() {
        Networking settings =
                Networking.read(both("\uFEFF[networking]\r\nInternal-Network-Name = c\r\n"), Optional.empty());

        assertThat(settings.internalNetworks()).containsExactly(new Setting<>("c", new Origin("own.conf", 2)));
        assertThat(settings.excluded()).extracting(Setting::origin).containsExactly(new Origin("cloud.conf", 4));
    }

    @Test
    void anEmptyValueUnsetsTheKey() {
        assertThat(Networking.read(both("[Networking]\ninternal-network-name =\n"), Optional.empty())
                        .internalNetworks())
                .isEmpty();
    }

    @Test
    void slipsAndErrorsNameTheSecondFile() {
        ConfFile file = both("[Networking]\ninternal-cdir = 10.0.0.0/8\n");
        Networking.read(file, Optional.empty());

        assertThat(file.warnings()).singleElement().asString().startsWith("own.conf:2: unknown key internal-cdir");
        assertThatThrownBy(() -> Networking.read(both("[Networking]\ninternal-cidr = x\n"), Optional.empty()))
                .hasMessageStartingWith("own.conf:2: ");
        assertThatThrownBy(() -> both("# ours\n[Global]\npassword = hunter2\n"))
                .hasMessageStartingWith("own.conf:2: this file may hold only [Networking], and has [Global].");
    }
}
