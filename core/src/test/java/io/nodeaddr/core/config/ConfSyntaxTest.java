package io.nodeaddr.core.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The expected values are those of gcfg 1.2.3. */
class ConfSyntaxTest {
    private static final String CLEAN = "[Global]\npassword = hunter2\n";

    static ConfFile parse(String text) {
        return ConfFile.parse("cloud.conf", text.getBytes(UTF_8));
    }

    static List<Arguments> values() {
        return List.of(
                arguments("k = a  b ", "a  b"),
                arguments("k=a=b", "a=b"),
                arguments("k=a#b", "a"),
                arguments("k=a;b", "a"),
                arguments("k=\"a#b\" # note", "a#b"),
                arguments("k=a\"b c\"d", "ab cd"),
                arguments("k=\" a \"", " a "),
                arguments("k='a b'", "'a b'"),
                arguments("k=\"\\\\\\\"\\n\\t\"", "\\\"\n\t"),
                arguments("k=a\\\"b", "a\"b"),
                arguments("k=a\\\n  b", "a  b"),
                arguments("k=a\\\r\n  b", "a  b"),
                arguments("k=a \\\n\n", "a "),
                arguments("k=\"a\rb\"", "ab"),
                arguments("k=$HOME", "$HOME"),
                arguments("k=1\n[other]\nk=2\n[ S ]\nK=3\n[s \"sub\"]\nk=4", "3"));
    }

    @ParameterizedTest
    @MethodSource("values")
    void readsAValue(String line, String expected) {
        assertThat(parse("[s]\n" + line).section("s").string("k").orElseThrow().value())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "k=\"hunter2\\b\"",
                "k=hunter2\\b",
                "k=hunter2\\\\b",
                "k=hunter2\\",
                "k=\"hunter2\nb\"",
                "k=\"hunter2\\\nb\"",
                "k: hunter2",
                "k hunter2",
                "a_b=hunter2",
                "a.b=hunter2",
                "2hunter2=x",
                "[a.b]",
                "[s] k=hunter2",
                "[s \"\"]",
                "[s \"a\\n\"]",
                "[s \"a]",
                "[s",
                "[]",
                "# \0",
                "=hunter2"
            })
    void refusesWhatGcfgRefusesWithoutQuotingIt(String line) {
        assertThatThrownBy(() -> parse("[s]\n" + line))
                .isInstanceOf(ConfException.class)
                .hasMessageStartingWith("cloud.conf:2: ")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aBareKeyIsTrueOrClearsAListOrIsAnError() {
        Section section =
                parse("[s]\nflag\nitem=a\nitem\nitem=b\nitem=\nitem=c,d\ntext").section("s");

        assertThat(section.bool("flag").orElseThrow().value()).isTrue();
        assertThat(section.list("item")).extracting(Setting::value).containsExactly("b", "c,d");
        assertThatThrownBy(() -> section.string("text")).hasMessageStartingWith("cloud.conf:8: text has no value");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFF[Global]\npassword = hunter2\n",
                "[Global]\r\npassword = hunter2\r\n",
                "[GLOBAL]\nPassWord=hunter2",
                "\t[Global]\t; note\n\tpassword\t=\t\"hunter2\"\t\n\n\n"
            })
    void takesAFileAsEditorsSaveIt(String text) {
        assertThat(parse(text).section("Global").secret("password"))
                .contains(new Setting<>("hunter2", new Origin("cloud.conf", 2)));
    }

    static List<Arguments> mangled() {
        return List.of(
                arguments(CLEAN.getBytes(UTF_16), "UTF-16"),
                arguments(CLEAN.getBytes(UTF_16LE), "UTF-16"),
                arguments((CLEAN + "# é").getBytes(ISO_8859_1), "cloud.conf:3: this is not UTF-8"),
                arguments(Base64.getMimeEncoder().encode(CLEAN.repeat(5).getBytes(UTF_8)), "cloud.conf:1: "),
                arguments(bytes("apiVersion: v1\nkind: Secret\nstringData:\n  password: hunter2"), "cloud.conf:1: "),
                arguments(bytes(CLEAN.replace('\n', '\r')), "cloud.conf:1: "),
                arguments(bytes("[LoadBalancerClass “a”]"), "cloud.conf:1: the section header is not closed"),
                arguments(bytes("[Global]\npassword\u00A0= hunter2"), "no-break"),
                arguments(bytes("password = hunter2"), "before any section"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("mangled")
    void refusesAMangledFileWithoutQuotingIt(byte[] bytes, String cause) {
        assertThatThrownBy(() -> ConfFile.parse("cloud.conf", bytes))
                .hasMessageContaining(cause)
                .hasMessageNotContaining("hunter2");
    }

    @Provide
    Arbitrary<byte[]> files() {
        Arbitrary<String> pieces = Arbitraries.of(
                "[Networking]\n",
                "[",
                "]",
                "\"",
                "\\",
                "\n",
                "\r",
                "=",
                " ",
                "#",
                ",",
                "é",
                "😀",
                "\uFEFF",
                "ipv6",
                "10.0.0.0/8",
                "\ninternal-cidr=",
                "\nip-families=",
                "\naddress-types",
                "\nother-networks=",
                "\nipv6-support-disabled");
        return Arbitraries.oneOf(
                Arbitraries.bytes().array(byte[].class).ofMaxSize(40),
                pieces.list().ofMaxSize(12).map(list -> bytes("[Networking]\n" + String.join("", list))));
    }

    @Property(seed = "20261225", tries = 10_000)
    void anyBytesEndInAValueOrAnErrorWithItsLine(@ForAll("files") byte[] bytes) {
        List<String> messages;
        try {
            ConfFile file = ConfFile.parse("cloud.conf", bytes);
            Networking.read(file, Optional.empty());
            messages = file.warnings().stream().map(ConfWarning::toString).toList();
        } catch (ConfException e) {
            messages = List.of(e.getMessage());
        }
        assertThat(messages).allMatch(message -> message.matches("cloud\\.conf:[1-9][0-9]*: \\P{Cntrl}+"));
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }
}
