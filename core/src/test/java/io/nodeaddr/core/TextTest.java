package io.nodeaddr.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextTest {
    @Test
    void escapesWhatATerminalWouldActOn() {
        assertThat(Text.printable("a\u001b[2J\r\n\u009b" + Character.toString(0x202e) + "é😀"))
                .isEqualTo("a\\u001b[2J\\u000d\\n\\u009b\\u202eé😀");
    }

    @Test
    void clipsBetweenCharacters() {
        assertThat(Text.clip("ab😀cdef", 6)).isEqualTo("ab...");
    }

    @ParameterizedTest
    @CsvSource({"ctl30, ctl03", "Worker_12, worker-12", "wroker-1, worker-1", "database,"})
    void suggestsOnlyWhatIsNear(String typed, String meant) {
        assertThat(Spelling.nearest(typed, List.of("ctl03", "worker-1", "worker-12"))
                        .orElse(null))
                .isEqualTo(meant);
    }

    @ParameterizedTest
    @CsvSource({"90s, 1m30s", "1.5h, 1h30m", "0, 0s", "250ms, 0.25s", "-1m, -1m", "30,", "1d,", "s,", "9999999h,"})
    void readsGoDurations(String text, String formatted) {
        assertThat(GoDuration.parse(text).map(GoDuration::format).orElse(null)).isEqualTo(formatted);
    }
}
