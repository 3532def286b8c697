package io.nodeaddr.metal.host;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.TextFile;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.Origin;
import java.io.File;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/**
 * The API server's host, as this host's kubelet would reach it.
 *
 * @param origin the flag, variable or file that names it
 */
public record ApiServer(String host, Origin origin) {
    private static final List<String> KUBECONFIGS = List.of(
            "etc/kubernetes/kubelet.conf",
            "etc/kubernetes/bootstrap-kubelet.conf",
            "var/lib/kubelet/kubeconfig",
            "var/lib/k0s/kubelet.conf");
    private static final Pattern K3S_URL = Pattern.compile("(?m)^K3S_URL=[\"']?([^\"'\\s]+)");

    /** Takes an address, a host name, either with a port, or a URL. */
    public static ApiServer parse(String text, Origin origin) {
        String host = IpAddress.parse(text)
                .map(IpAddress::toString)
                .or(() -> Optional.ofNullable(HttpUrl.parse(text.contains("://") ? text : "https://" + text))
                        .map(HttpUrl::host))
                // Java would take a cut-off 192.168.56 for 192.168.0.56.
                .filter(name ->
                        !name.matches("[0-9.]+") || IpAddress.parse(name).isPresent())
                .orElseThrow(() -> new ConfException(
                        origin,
                        "the API server must be an address, a host name or a URL, such as https://10.0.0.1:6443."));
        return new ApiServer(host, origin);
    }

    /**
     * From the kubelet's kubeconfig, or else from the settings of k3s or RKE2. A loopback endpoint says nothing.
     *
     * @param root of the file system
     */
    public static Optional<ApiServer> find(Path root, Map<String, String> variables) {
        Stream<Supplier<Optional<ApiServer>>> others = Stream.of(
                () -> fromVariable("K3S_URL", variables),
                () -> fromVariable("RKE2_URL", variables),
                () -> fromK3sInstaller(root.resolve("etc/systemd/system/k3s-agent.service.env")),
                () -> fromK3sInstaller(root.resolve("etc/systemd/system/k3s.service.env")),
                () -> fromRancherConfig(root.resolve("etc/rancher/k3s/config.yaml")),
                () -> fromRancherConfig(root.resolve("etc/rancher/rke2/config.yaml")));
        return Stream.concat(
                        KUBECONFIGS.stream().map(file -> fromKubeconfig(root.resolve(file))), others.map(Supplier::get))
                .flatMap(Optional::stream)
                .filter(server -> !server.isLoopback())
                .findFirst();
    }

    /** Without loopback addresses, which a host's own name often has. Only this asks DNS. */
    public List<IpAddress> resolve() {
        try {
            return Stream.of(InetAddress.getAllByName(host))
                    .map(IpAddress::of)
                    .filter(address -> address.scope() == IpAddress.Scope.GLOBAL)
                    .sorted()
                    .toList();
        } catch (UnknownHostException e) {
            throw new ConfException(
                    origin,
                    "the API server's name %s does not resolve. Check DNS, or give its address with --near."
                            .formatted(Text.quote(host)));
        }
    }

    private boolean isLoopback() {
        return host.equals("localhost")
                || IpAddress.parse(host)
                        .filter(ip -> ip.scope() != IpAddress.Scope.GLOBAL)
                        .isPresent();
    }

    private static Optional<ApiServer> fromKubeconfig(Path file) {
        JsonNode config = yaml(file);
        JsonNode context =
                named(config.path("contexts"), config.path("current-context")).path("context");
        return server(named(config.path("clusters"), context.path("cluster")).path("cluster"), file);
    }

    private static JsonNode named(JsonNode list, JsonNode name) {
        return list.valueStream()
                .filter(item -> item.path("name").equals(name))
                .findFirst()
                .orElse(list.path(0));
    }

    private static Optional<ApiServer> fromVariable(String name, Map<String, String> variables) {
        return Optional.ofNullable(variables.get(name))
                .filter(url -> !url.isEmpty())
                .map(url -> parse(url, Origin.of(name)));
    }

    /** The service gets that variable from this file, and a person who runs host explain should see the same. */
    private static Optional<ApiServer> fromK3sInstaller(Path file) {
        return K3S_URL.matcher(text(file))
                .results()
                .findFirst()
                .map(url -> parse(url.group(1), Origin.of(file.toString())));
    }

    /** The files of config.yaml.d follow config.yaml in the order of their names, and the last that has the key wins. */
    private static Optional<ApiServer> fromRancherConfig(Path file) {
        File[] dropIns = new File(file + ".d").listFiles((folder, name) -> name.matches("(?i).*\\.ya?ml"));
        return Stream.concat(
                        Stream.of(file),
                        Stream.ofNullable(dropIns)
                                .flatMap(Stream::of)
                                .map(File::toPath)
                                .sorted())
                .flatMap(each -> server(yaml(each), each).stream())
                .reduce((earlier, later) -> later);
    }

    private static Optional<ApiServer> server(JsonNode mapping, Path file) {
        return Optional.of(mapping.path("server").asString(""))
                .filter(url -> !url.isEmpty())
                .map(url -> parse(url, Origin.of(file.toString())));
    }

    /** The error never quotes the file, which holds a key or a token. */
    private static JsonNode yaml(Path file) {
        String text = text(file);
        try {
            return text.isEmpty()
                    ? MissingNode.getInstance()
                    : YAMLMapper.shared().readTree(text);
        } catch (JacksonException e) {
            throw new ConfException(
                    Origin.of(file.toString()),
                    "this is not YAML, so the API server is not known. Correct it, or give --near.");
        }
    }

    /** A file that may exist and cannot be read is an error, since root would get another answer. */
    private static String text(Path file) {
        if (Files.notExists(file)) {
            return "";
        }
        if (!Files.isReadable(file)) {
            throw new ConfException(
                    Origin.of(file.toString()),
                    "permission denied, so the API server is not known. Run this as root, or give --near.");
        }
        return TextFile.decode(file.toString(), TextFile.read(file));
    }
}
