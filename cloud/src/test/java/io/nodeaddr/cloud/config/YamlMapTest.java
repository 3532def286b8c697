package io.nodeaddr.cloud.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nodeaddr.core.config.TextFile;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import org.junit.jupiter.api.Test;

class YamlMapTest {
    @Test
    void aFileWithAByteOrderMarkAndCrlfReadsAsACleanOne() {
        String text = TextFile.decode("a.yaml", "\uFEFFglobal:\r\n  user: admin\r\n".getBytes(UTF_8));

        assertThat(YamlMap.parse("a.yaml", text).text("global.user"))
                .contains(new Setting<>("admin", new Origin("a.yaml", 2)));
    }

    @Test
    void aFaultInJsonIsCalledThat() {
        assertThatThrownBy(() -> YamlMap.parseIgnoringCase("a.json", "{\n\"a\": \"b\"\n\"c\": \"d\"\n}"))
                .hasMessageStartingWith("a.json:3: this is not valid JSON");
    }
}
