package io.nodeaddr.app.doctor;

import com.google.common.collect.Streams;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The address at which a CNI sends a Node its pods' traffic.
 *
 * @param subnet present if the CNI records a prefix length, other than that of a single host
 */
public record CniRecord(Cni cni, IpAddress ip, Optional<Cidr> subnet) {
    private static final String FLANNEL = "flannel.alpha.coreos.com/";

    static List<CniRecord> allIn(Map<String, String> annotations) {
        // An overwritten address is usually a NAT's, which Nodes may well share.
        Stream<String> flannel = Stream.of("public-ip", "public-ipv6")
                .filter(key -> !annotations.containsKey(FLANNEL + key + "-overwrite"));
        return Streams.concat(
                        flannel.flatMap(key -> of(Cni.FLANNEL, annotations.get(FLANNEL + key))),
                        of(Cni.CALICO, annotations.get("projectcalico.org/IPv4Address")),
                        of(Cni.CALICO, annotations.get("projectcalico.org/IPv6Address")),
                        of(Cni.OVN, annotations.get("k8s.ovn.org/node-encap-ips")))
                .toList();
    }

    static Stream<CniRecord> of(Cni cni, @Nullable String addresses) {
        return ClusterNode.addressesIn(addresses)
                .flatMap(text -> IpAddress.parse(text.replaceFirst("/.*", ""))
                        .map(ip -> new CniRecord(cni, ip, Cidr.parse(text).filter(range -> !range.isSingleHost())))
                        .stream());
    }

    boolean isBeside(IpAddress other) {
        return subnet.orElseGet(() -> likelySubnet(ip)).contains(other);
    }

    /** A Node gives no prefix length, and few networks are smaller than these. */
    static Cidr likelySubnet(IpAddress ip) {
        return new Cidr(ip, ip.family() == IpFamily.IPV4 ? 24 : 64);
    }

    enum Cni {
        FLANNEL(
                "Flannel",
                "Give Flannel the Nodes' own network with --iface or --iface-can-reach, or flannel-iface on k3s, and restart it."),
        CALICO(
                "Calico",
                "Set Calico's IP_AUTODETECTION_METHOD to kubernetes-internal-ip, or its operator's nodeAddressAutodetectionV4 to kubernetes: NodeInternalIP."),
        CILIUM("Cilium", "Restart Cilium's agent on each of these Nodes, since it reads the address once."),
        OVN("OVN-Kubernetes", "Correct or remove --encap-ip on these Nodes, and restart ovnkube-node there.");

        private final String title;
        private final String advice;

        Cni(String title, String advice) {
            this.title = title;
            this.advice = advice;
        }

        String advice() {
            return advice;
        }

        @Override
        public String toString() {
            return title;
        }
    }
}
