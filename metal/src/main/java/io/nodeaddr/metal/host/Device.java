package io.nodeaddr.metal.host;

import java.util.List;
import java.util.regex.Pattern;

/**
 * A network device.
 *
 * @param alternativeNames those of {@code ip link property}
 * @param up whether it is switched on, with or without a carrier
 * @param master the bond or bridge of which it is a port, or empty
 * @param parent the device on which a VLAN stands, or a veth's other end, or empty
 */
public record Device(
        String name,
        List<String> alternativeNames,
        Kind kind,
        boolean up,
        boolean hasCarrier,
        String master,
        String parent) {
    /** What container runtimes, CNIs, kube-proxy and NodeLocal DNS call their devices. */
    private static final Pattern FOR_CONTAINERS = Pattern.compile(String.join(
            "|",
            "docker.*",
            "br-\\p{XDigit}{12}",
            "podman.*",
            "nerdctl.*",
            "lxc.*",
            "lxdbr.*",
            "incusbr.*",
            "veth.*",
            "cni.*",
            "cbr0",
            "flannel.*",
            "cali.*",
            ".*\\.cali.*",
            "tunl0",
            "cilium_.*",
            "antrea-.*",
            "ovn.*",
            "weave",
            "kilo0",
            "kube-.*",
            "nodelocaldns"));

    enum Kind {
        LOOPBACK,
        DUMMY,
        BRIDGE,
        OTHER
    }

    /** Whether it leads nowhere, so that its addresses are reached through other devices. */
    boolean isLocal() {
        return kind == Kind.LOOPBACK || kind == Kind.DUMMY;
    }

    boolean isNamedForContainers() {
        return FOR_CONTAINERS.matcher(name).matches();
    }
}
