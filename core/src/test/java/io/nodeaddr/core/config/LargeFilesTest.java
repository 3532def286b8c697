package io.nodeaddr.core.config;

import static io.nodeaddr.core.config.ConfSyntaxTest.parse;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Files near the limit of 1 MiB, in the shapes where comparing all pairs would take minutes. */
class LargeFilesTest {
    @Test
    void oneExcludedRangeIsFoundAmongTensOfThousands() {
        ConfFile file = parse("[Networking]\ninternal-cidr=11.0.7.0/25,"
                + many(30_000, n -> "10.%d.%d.0/24,".formatted(n / 256, n % 256))
                + "\nexclude-cidr="
                + many(30_000, n -> "11.%d.%d.0/24,".formatted(n / 256, n % 256)));

        Networking.read(file, Optional.empty());

        assertThat(file.warnings())
                .singleElement()
                .asString()
                .contains("11.0.7.0/25 lies wholly in exclude-cidr 11.0.7.0/24");
    }

    @Test
    void oneNameInBothListsIsFoundAmongTensOfThousands() {
        ConfFile file = parse("[Networking]\npublic-network-name=a7\n"
                + many(18_000, n -> "internal-network-name=a%1$d\npublic-network-name=b%1$d\n".formatted(n)));

        Networking.read(file, Optional.empty());

        assertThat(file.warnings()).singleElement().asString().contains("\"a7\" is also a public-network-name");
    }

    @Test
    void manySubsectionsKeepTheirOrder() {
        ConfFile file = parse(many(50_000, n -> "[s \"%1$d\"]\nk=%1$d\n".formatted(n)));

        assertThat(file.subsections("s"))
                .hasSize(50_000)
                .last()
                .extracting(Section::title)
                .isEqualTo("s \"49999\"");
    }

    @Test
    void aLongSectionNameIsNotCopiedForEachEntry() {
        ConfFile file = parse("[Net" + "x".repeat(500_000) + "]\n" + "ip-families=\n".repeat(40_000));

        Networking.read(file, Optional.empty());

        assertThat(file.warnings())
                .singleElement()
                .asString()
                .hasSizeLessThan(200)
                .endsWith("Did you mean [Networking]?");
        assertThat(file.valuesOutside("Networking")).endsWith("ip-families=");
    }

    @Test
    void aLongRunOfInvisibleCharactersIsNamedOnce() {
        String name = "a" + "\u00A0".repeat(500_000) + "b";
        ConfFile file = parse("[s]\nk=" + name + "\u00A0");

        assertThat(file.section("s").names("k").get(0).value()).isEqualTo(name);
        assertThat(file.warnings()).singleElement().asString().containsOnlyOnce("U+00A0");
    }

    private static String many(int count, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining());
    }
}
