package io.nodeaddr.e2e.rig;

import com.google.common.base.Splitter;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Where the checkout and the Kubernetes programs are. */
public final class Programs {
    public static final Path ROOT =
            Path.of(System.getProperty("e2e.root", "../..")).toAbsolutePath().normalize();

    /** Never taken from the PATH, so that no server starts unless it was asked for. */
    private static final List<String> SERVERS = List.of("kube-apiserver", "etcd");

    private Programs() {}

    /** That of the Linux package, if the build has made it. The other one needs NODEADDR_CLASSPATH. */
    static Path launcher() {
        return ROOT.resolve(System.getProperty("e2e.launcher", "modules/dist/bin/nodeaddr"));
    }

    public static Path path(String name) {
        return find(name).orElseThrow(() -> new IllegalStateException(name + " was not found"));
    }

    /** Names whichever of the two servers and these tools cannot be found. */
    public static Optional<String> whatIsMissing(String... tools) {
        List<String> servers = absent(SERVERS.stream());
        if (!servers.isEmpty()) {
            return Optional.of("KUBEBUILDER_ASSETS names no directory with " + String.join(" and ", servers));
        }
        return Optional.of(absent(Stream.of(tools)))
                .filter(names -> !names.isEmpty())
                .map(names -> "neither KUBEBUILDER_ASSETS nor PATH has " + String.join(" or ", names));
    }

    private static List<String> absent(Stream<String> names) {
        return names.filter(name -> find(name).isEmpty()).toList();
    }

    private static Optional<Path> find(String name) {
        return Stream.concat(folders("KUBEBUILDER_ASSETS"), SERVERS.contains(name) ? Stream.of() : folders("PATH"))
                .map(folder -> Path.of(folder, name).toAbsolutePath())
                .filter(Files::isExecutable)
                .findFirst();
    }

    private static Stream<String> folders(String variable) {
        return Splitter.on(File.pathSeparator)
                .omitEmptyStrings()
                .splitToStream(System.getenv().getOrDefault(variable, ""));
    }
}
