package io.nodeaddr.demo;

import io.nodeaddr.app.host.HostExplanation;
import io.nodeaddr.app.terminal.Terminal;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.metal.host.ApiServer;
import io.nodeaddr.metal.host.HostFacts;
import io.nodeaddr.metal.host.Ip;
import io.nodeaddr.metal.host.NodeIp;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The demo's host with no cloud API: a Vagrant VM that runs Docker and holds kube-vip's address. */
final class BareMetalHost {
    private static final String API_SERVER = "192.168.56.10";

    private static final String DEVICES = Stream.of(
                    device("eth0", address("10.0.2.15", 24)),
                    device("eth1", address(API_SERVER, 32), address("192.168.56.11", 24)),
                    device("docker0", address("172.17.0.1", 16)))
            .collect(Collectors.joining(",", "[", "]"));
    private static final String ROUTES = "[{\"dst\": \"default\", \"gateway\": \"10.0.2.2\", \"dev\": \"eth0\"}]";

    private BareMetalHost() {}

    static void play(Terminal terminal, ConfFile settings) {
        Ip ip = arguments -> arguments.contains("address") ? DEVICES : arguments.contains("-4") ? ROUTES : "[]";
        List<IpAddress> apiServer = List.of(IpAddress.of(API_SERVER));
        NodeIp answer = NodeIp.choose(HostFacts.read(ip, apiServer), settings, List.of());
        VagrantCluster.play(terminal);
        terminal.paragraph(
                "",
                "Its kubelets have followed the default route to the NAT. This is what nodeaddr host explain says on worker-1.");
        terminal.line("");
        HostExplanation.of(answer, Optional.of(new ApiServer(API_SERVER, Origin.of("kubelet.conf"))), apiServer)
                .print(terminal);
    }

    /** As {@code ip -json} prints it. */
    private static String device(String name, String... addresses) {
        return "{\"ifname\": \"%s\", \"flags\": [\"UP\"], \"addr_info\": [%s]}"
                .formatted(name, String.join(",", addresses));
    }

    private static String address(String ip, int prefixLength) {
        return "{\"local\": \"%s\", \"prefixlen\": %d, \"scope\": \"global\"}".formatted(ip, prefixLength);
    }
}
