package io.nodeaddr.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.dist.Unpacked.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each command runs with no Java on the PATH, and fails unless the JVM takes the class archive. */
@EnabledOnOs(OS.LINUX)
class LinuxPackageIT {
    private static final Result VERSION = new Result(0, "nodeaddr " + Unpacked.VERSION);

    private static Unpacked unpacked;
    private static Path tools;
    private static Map<String, String> noJava;

    @BeforeAll
    static void unpack(@TempDir Path folder) throws Exception {
        unpacked = Unpacked.forLinuxIn(folder);
        tools = Files.createDirectory(folder.resolve("tools"));
        Files.createSymbolicLink(tools.resolve("readlink"), Path.of("/bin/readlink"));
        noJava = Map.of("PATH", tools.toString(), "JAVA_HOME", "/none", "NODEADDR_JAVA_OPTS", "-Xshare:on");
    }

    @ParameterizedTest
    @ValueSource(strings = {"nodeaddr", "kubectl-nodeaddr"})
    void runsDirectlyAndThroughALink(String name) throws Exception {
        Path link = Files.createSymbolicLink(tools.resolve(name), unpacked.file("bin/" + name));

        assertThat(unpacked.run(noJava, unpacked.file("bin/" + name), "--version"))
                .isEqualTo(VERSION);
        assertThat(unpacked.run(noJava, link, "--version")).isEqualTo(VERSION);
    }

    @Test
    void takesTheClassArchiveOnAHostWithMuchMemory() throws Exception {
        Map<String, String> variables = new HashMap<>(noJava);
        variables.put("NODEADDR_JAVA_OPTS", "-Xshare:on -XX:MaxRAM=512g");

        assertThat(unpacked.run(variables, unpacked.file("bin/nodeaddr"), "--version"))
                .isEqualTo(VERSION);
    }

    /** The archive then no longer fits the jars, and a word from the JVM about that would spoil the output. */
    @Test
    void aCopyWithOtherFileTimesPrintsTheSame(@TempDir Path copy) throws Exception {
        unpacked.run(Map.of(), "cp", "-R", unpacked.file("."), copy);

        assertThat(unpacked.run(noJava, copy.resolve("bin/nodeaddr"), "--version")
                        .status())
                .isOne();
        assertThat(unpacked.run(Map.of(), copy.resolve("bin/nodeaddr"), "--version"))
                .isEqualTo(VERSION);
    }

    @Test
    void runsFromAPathOutsideAsciiWithNoLocale(@TempDir Path folder) throws Exception {
        String script =
                "home=$(printf '%s/\\303\\251' \"$1\") && cp -Rp \"$0\" \"$home\" && \"$home/bin/nodeaddr\" --version; rm -r \"$home\"";

        assertThat(unpacked.run(Map.of(), "sh", "-c", script, unpacked.file("."), folder))
                .isEqualTo(VERSION);
    }

    @Test
    void holdsTheLicencesOfItsJava() {
        assertThat(unpacked.file("runtime/legal/java.base")).isNotEmptyDirectory();
    }
}
