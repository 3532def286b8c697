package io.nodeaddr.app.run;

import io.nodeaddr.app.config.Configuration;
import io.nodeaddr.controller.Options;
import io.nodeaddr.controller.kube.KubeApi;
import io.nodeaddr.controller.kube.Leadership;
import io.nodeaddr.controller.kube.LeaseName;
import io.nodeaddr.controller.kube.NodeSelector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What the command line of {@code run} comes to.
 *
 * @param listen the HOST:PORT of the status routes
 * @param election empty if this process acts without a Lease
 */
public record RunOptions(
        String version,
        Configuration settings,
        ConfigurationSource source,
        Supplier<KubeApi> cluster,
        Options controller,
        NodeSelector selector,
        String listen,
        LeaseName lease,
        Optional<Leadership.Timings> election) {
    /** InetAddress would ask DNS, on a cluster that may have no DNS yet. */
    String hostName() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
        } catch (IOException e) {
            return source.variables().getOrDefault("HOSTNAME", "nodeaddr");
        }
    }
}
