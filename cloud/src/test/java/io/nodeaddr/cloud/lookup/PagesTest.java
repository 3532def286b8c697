package io.nodeaddr.cloud.lookup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nodeaddr.cloud.lookup.Pages.Page;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PagesTest {
    private final AtomicInteger calls = new AtomicInteger();

    @Test
    void followsTheCursorOverEmptyPages() {
        Map<String, Page<String>> pages = Map.of(
                "", new Page<>(List.of("a"), "2"), "2", new Page<>(List.of(), "3"), "3", new Page<>(List.of("b"), ""));

        assertThat(Pages.all("a list", pages::get)).containsExactly("a", "b");
        assertThat(Pages.read("a list", pages::get, items -> true)).isTrue();
        assertThat(Pages.read("a list", pages::get, items -> false)).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "1, 2, they go round in a circle, 3",
        "0, 9999, 50 in a row are empty, 50",
        "1, 9999, there are more than 1000, 1000",
        "500, 9999, they hold more than 10000 items, 21"
    })
    void givesUpOnPagesThatDoNotEnd(int items, int cursors, String sign, int made) {
        assertThatThrownBy(() -> Pages.all(
                        "a list",
                        cursor -> new Page<>(Collections.nCopies(items, "x"), "c" + calls.incrementAndGet() % cursors)))
                .hasMessageStartingWith("the pages of a list do not end: " + sign);
        assertThat(calls).hasValue(made);
    }
}
