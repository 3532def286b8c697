package io.nodeaddr.app.host;

import io.nodeaddr.app.terminal.Program;
import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Networking;
import io.nodeaddr.core.config.TextFile;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.metal.host.ApiServer;
import io.nodeaddr.metal.host.HostFacts;
import io.nodeaddr.metal.host.Ip;
import io.nodeaddr.metal.host.NodeIp;
import io.nodeaddr.metal.host.NodeIpFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that {@code host node-ip} and {@code host explain} share, so that both come to the same answer. */
final class NodeIpOptions {
    private static final String USUAL_SETTINGS = "etc/nodeaddr/networking.conf";

    @Option(
            names = "--near",
            paramLabel = "ADDRESS|HOST|URL",
            description =
                    "Prefer the network of this API server. By default, the settings of the kubelet, k3s or RKE2 name it.")
    String near = "";

    @Option(
            names = "--networking-config",
            paramLabel = "FILE",
            description = "Read [Networking] from this file. Default: /" + USUAL_SETTINGS + ", if it exists.")
    @Nullable
    Path networking;

    @Option(
            names = "--write",
            paramLabel = "FILE",
            description =
                    "Prefer the earlier answer in this file. node-ip then replaces it, with node-ip: if it is .yaml, or else with NODE_IP=.")
    @Nullable
    Path write;

    Optional<NodeIpFile> file() {
        return Optional.ofNullable(write).map(NodeIpFile::new);
    }

    /** Reads the files once, and prints the warnings about the settings. */
    Inputs read(HostCommand host, Program program) {
        Path usual = host.root().resolve(USUAL_SETTINGS);
        ConfFile settings = Optional.ofNullable(networking)
                .or(() -> Optional.of(usual).filter(path -> !Files.notExists(path)))
                .map(path -> ConfFile.empty()
                        .withSection(Networking.SECTION, ConfFile.parse(path.toString(), TextFile.read(path))))
                .orElseGet(ConfFile::empty);
        Networking.read(settings, Optional.empty());
        settings.warnings().forEach(warning -> program.terminal().note(warning.toString()));
        return new Inputs(
                host.ip(),
                settings,
                near.isEmpty()
                        ? ApiServer.find(host.root(), program.variables())
                        : Optional.of(ApiServer.parse(near, Origin.of("--near"))),
                file().map(NodeIpFile::read).orElse(NodeIpFile.Earlier.NONE));
    }

    record Inputs(Ip ip, ConfFile settings, Optional<ApiServer> apiServer, NodeIpFile.Earlier earlier) {
        /** DNS may itself need the kubelet, so while it fails the earlier answer stands, and so does a selector's. */
        Look look() {
            List<IpAddress> addresses = List.of();
            Optional<String> unresolved = Optional.empty();
            try {
                addresses = apiServer.map(ApiServer::resolve).orElse(List.of());
            } catch (ConfException e) {
                unresolved = Optional.of(String.valueOf(e.getMessage()));
            }
            HostFacts facts = HostFacts.read(ip, addresses);
            NodeIp answer = NodeIp.choose(facts, settings, earlier.addresses());
            boolean stands = answer.problem().isPresent()
                    || answer.isSelected()
                    || answer.addresses().equals(earlier.addresses());
            return new Look(facts, unresolved.isEmpty() || stands ? answer : answer.refused(unresolved.get()));
        }
    }

    /** The host at one moment, and its answer. */
    record Look(HostFacts facts, NodeIp answer) {}
}
