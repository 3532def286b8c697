package io.nodeaddr.cloud.config;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class YamlMapTest {
    @Test
    void aNoBreakSpaceAfterAKeyIsNamedOnItsOwnLine() {
        assertThatThrownBy(() -> YamlMap.parse("a.yaml", "global:\n  user:\u00A0admin\n  password: secret\n"))
                .hasMessageStartingWith("a.yaml:2: the line has a no-break");
    }

    @Test
    void aCodeFenceIsNamed() {
        assertThatThrownBy(() -> YamlMap.parse("a.yaml", "```yaml\na: b\n```\n"))
                .hasMessageStartingWith("a.yaml:1: the file is still in a Markdown code block");
    }

    @Test
    void aCommentAboveJsonIsNamed() {
        assertThatThrownBy(() -> YamlMap.parseIgnoringCase("a.json", "// exported\n{\n\"a\": \"b\"\n}"))
                .hasMessageContainingAll("not valid JSON", "remove any comment");
    }

    @Test
    void aFaultInJsonIsCalledThat() {
        assertThatThrownBy(() -> YamlMap.parseIgnoringCase("a.json", "{\n\"a\": \"b\"\n\"c\": \"d\"\n}"))
                .hasMessageStartingWith("a.json:3: this is not valid JSON");
    }
}
