package io.nodeaddr.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A package that the build made, unpacked under a path with spaces. */
record Unpacked(Path folder) {
    static final String VERSION = System.getProperty("package.version");

    /** The package that runs on any Java. */
    static Unpacked in(Path parent) throws IOException, InterruptedException {
        return in(parent, "");
    }

    /** The package that has its own Java. */
    static Unpacked forLinuxIn(Path parent) throws IOException, InterruptedException {
        return in(parent, "-" + System.getProperty("package.platform"));
    }

    private static Unpacked in(Path parent, String suffix) throws IOException, InterruptedException {
        Path archive = Path.of(System.getProperty("package.folder"), "nodeaddr-" + VERSION + suffix + ".tar.gz");
        Unpacked unpacked = new Unpacked(Files.createDirectory(parent.resolve("my  tools")));
        Result tar = unpacked.run(Map.of(), "tar", "-xzf", archive);
        assertThat(tar).isEqualTo(new Result(0, ""));
        return unpacked;
    }

    Path file(String name) {
        return folder.resolve("nodeaddr-" + VERSION).resolve(name);
    }

    static List<String> namesIn(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.map(file -> file.getFileName().toString()).toList();
        }
    }

    /** Runs beside the package's folder, with only this JVM and the PATH unless the variables say otherwise. */
    Result run(Map<String, String> variables, Object... command) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.of(command).map(String::valueOf).toList())
                .directory(folder.toFile())
                .redirectErrorStream(true);
        builder.environment().keySet().retainAll(List.of("PATH"));
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().putAll(variables);
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Result(process.waitFor(), output.strip());
    }

    record Result(int status, String output) {}
}
