package io.nodeaddr.e2e.rig;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.stream.Stream;

/** A machine with no cloud, on which systemd starts a real kubelet with the shipped drop-in. */
public final class KubeadmNode {
    private static final Path SCRIPTS = Programs.ROOT.resolve("modules/e2e/src/test/pods");
    private static final String UNITS = "etc/kubernetes/units/";

    /** With the variables of kubeadm's own drop-in. */
    private static final String UNIT = """
            [Unit]
            DefaultDependencies=no
            [Service]
            Environment=KUBELET_KUBECONFIG_ARGS=--kubeconfig=/etc/kubernetes/kubelet.conf
            Environment=KUBELET_CONFIG_ARGS=--config=/var/lib/kubelet/config.yaml
            ExecStart=/usr/bin/kubelet $KUBELET_KUBECONFIG_ARGS $KUBELET_CONFIG_ARGS
            Restart=always
            StandardOutput=append:%s
            """;

    private final Path log;
    private final NetworkNamespace network;

    /** Its first NIC has the default route. */
    public KubeadmNode(Lab lab, String name, String firstAddress, String apiServer, String kubeletSettings)
            throws IOException {
        log = lab.scratch().write("kubelet.log", "");
        Path files = Files.createDirectory(lab.scratch().folder().resolve(name));
        String kubeconfig = lab.plane()
                .kubeconfig("node", apiServer, lab.plane().administrator())
                .replace("{token:", "{as: \"system:node:%s\", as-groups: [\"system:nodes\"], token:".formatted(name))
                .replace("server:", "tls-server-name: " + Cluster.GATEWAY + ", server:");
        put(files, "etc/kubernetes/kubelet.conf", kubeconfig);
        put(files, "var/lib/kubelet/config.yaml", Scratch.read(SCRIPTS.resolve("kubelet.yaml")) + kubeletSettings);
        put(files, UNITS + "kubelet.service", UNIT.formatted(log));
        put(
                files,
                UNITS + "kubelet.service.d/20-nodeaddr-node-ip.conf",
                Scratch.read(Programs.ROOT.resolve("deploy/systemd/20-nodeaddr-node-ip.conf")));
        put(files, "usr/local/bin/nodeaddr", "#!/bin/sh\nexec " + NetworkNamespace.NODEADDR + " \"$@\"\n");
        put(files, "usr/bin/kubelet", "#!/bin/sh\nexec '" + Programs.path("kubelet") + "' \"$@\"\n");
        // The machine boots once the test has plugged in its second NIC.
        Child process = lab.start(
                SCRIPTS.resolve("machine"),
                Map.of(),
                Stream.of(
                        name,
                        firstAddress,
                        "sh",
                        "-c",
                        "echo unplugged >&2; until ip link show eth1 2>/dev/null | grep -q UP; do sleep 0.2; done; exec \"$0\" \"$1\"",
                        SCRIPTS.resolve("kubeadm-node").toString(),
                        files.toString()));
        process.awaitLog("unplugged");
        network = new NetworkNamespace(lab, process);
    }

    public NetworkNamespace network() {
        return network;
    }

    /** Only its settings, which is enough for the Node to become Ready. */
    public void installCni() throws IOException {
        Path folder = Path.of("/proc/" + network.process().handle().pid() + "/root/etc/cni/net.d");
        Files.writeString(
                Files.createDirectories(folder).resolve("10-test.conflist"),
                "{\"cniVersion\": \"0.4.0\", \"name\": \"test\", \"plugins\": [{\"type\": \"loopback\"}]}");
    }

    /** What the unit's commands have printed. */
    public String log() {
        return Scratch.read(log);
    }

    private static void put(Path root, String path, String text) throws IOException {
        Path file = root.resolve(path);
        Files.createDirectories(file.getParent());
        Files.setPosixFilePermissions(Files.writeString(file, text), PosixFilePermissions.fromString("rwxr-xr-x"));
    }
}
