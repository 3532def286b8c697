package io.nodeaddr.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Networking;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Network;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.AddressPolicy;
import io.nodeaddr.core.policy.Decision;
import io.nodeaddr.core.policy.NodeIndex;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The short notation of the table tests. A blank cell is null. */
public final class Situations {
    private static final Map<String, String> ANNOTATIONS = Map.of(
            "ip",
            NodeState.INTERNAL_IP,
            "kubelet",
            NodeState.PROVIDED_NODE_IP,
            "network",
            NodeState.INTERNAL_NETWORK,
            "external",
            NodeState.EXTERNAL_IP);
    private static final Map<String, AddressType> TYPES =
            Map.of("in", AddressType.INTERNAL_IP, "ex", AddressType.EXTERNAL_IP, "host", AddressType.HOSTNAME);

    private Situations() {}

    /** Lines of [Networking], separated by "&". */
    public static AddressPolicy policy(String lines) {
        String text = "[Networking]\n" + (lines == null ? "" : lines.replace('&', '\n'));
        return new AddressPolicy(Networking.read(ConfFile.parse("cloud.conf", text.getBytes(UTF_8)), Optional.empty()));
    }

    /**
     * NICs in order of attachment, as {@code network[:down|:hidden|:pod|:subport]=address,…}. An address may be followed by
     * {@code >public}, or by {@code >>public} for one that upstream does not list; a CIDR is routed. The word
     * {@code marked} makes each NIC's first address its primary one, and {@code access=} gives an access address.
     */
    public static Instance instance(String text) {
        boolean marked = words(text).contains("marked");
        List<Nic> nics = new ArrayList<>();
        List<IpAddress> access = new ArrayList<>();
        for (String word : words(text)) {
            List<String> parts = Splitter.on('=').splitToList(word);
            if (word.startsWith("access=")) {
                access.add(IpAddress.of(parts.get(1)));
            } else if (parts.size() == 2) {
                nics.add(nic(nics.size(), parts.get(0), parts.get(1), marked));
            }
        }
        return instance("vm-1", nics, marked, access);
    }

    public static Instance instance(String id, List<Nic> nics, boolean marked, List<IpAddress> access) {
        return new Instance(
                id,
                "fake:///" + id,
                nics,
                marked,
                access,
                new Instance.Names(List.of(), List.of("worker-1.cloud.example")),
                new Instance.Placement("m1.large", "az-a", "one", Map.of()),
                Instance.Membership.ACCEPTED);
    }

    private static Nic nic(int position, String head, String items, boolean marked) {
        List<String> tags = Splitter.on(':').splitToList(head);
        List<Nic.Address> addresses = new ArrayList<>();
        List<Cidr> routed = new ArrayList<>();
        for (String item : Splitter.on(',').split(items)) {
            if (item.contains("/")) {
                routed.add(Cidr.of(item));
                continue;
            }
            List<IpAddress> ips = Splitter.on('>')
                    .omitEmptyStrings()
                    .splitToStream(item)
                    .map(IpAddress::of)
                    .toList();
            boolean first = addresses.stream()
                    .noneMatch(each -> each.ip().family() == ips.get(0).family());
            addresses.add(new Nic.Address(
                    ips.get(0),
                    !marked ? Nic.Mark.UNMARKED : first ? Nic.Mark.PRIMARY : Nic.Mark.SECONDARY,
                    ips.stream()
                            .skip(1)
                            .map(ip -> new Nic.PublicAddress(ip, !item.contains(">>")))
                            .toList()));
        }
        Nic.Kind kind = tags.size() == 1 || tags.contains("down") || tags.contains("hidden")
                ? Nic.Kind.PLAIN
                : Nic.Kind.valueOf(tags.get(1).toUpperCase(Locale.ROOT));
        Network network = Network.named(tags.get(0), "id-of-" + tags.get(0));
        return new Nic(
                "nic" + position,
                position,
                network,
                kind,
                !tags.contains("down"),
                addresses,
                routed,
                tags.contains("hidden"));
    }

    /** Addresses ({@code in= ex= host=}), annotations ({@code ip= kubelet= network= external=}), and "running" for no taint. */
    public static NodeState node(String text) {
        return node("worker-1", text);
    }

    public static NodeState node(String name, String text) {
        List<NodeAddress> addresses = new ArrayList<>();
        Map<String, String> annotations = new HashMap<>();
        for (String word : words(text)) {
            List<String> parts = Splitter.on('=').splitToList(word);
            if (TYPES.containsKey(parts.get(0))) {
                addresses.add(NodeAddress.of(TYPES.get(parts.get(0)), parts.get(1)));
            } else if (parts.size() == 2) {
                annotations.put(ANNOTATIONS.get(parts.get(0)), parts.get(1));
            }
        }
        return new NodeState(
                new NodeIdentity(name, "", ""),
                addresses,
                Map.of(),
                annotations,
                !words(text).contains("running"),
                false);
    }

    public static Lookup found(Instance instance) {
        return new Lookup.Found(instance, Lookup.Match.PROVIDER_ID);
    }

    public static Decision decide(String settings, String nics, String node) {
        return policy(settings).decide(node(node), found(instance(nics)), new NodeIndex());
    }

    /** The addresses in the notation of {@link #node}, or the reason of the hold. */
    public static String outcome(Decision decision) {
        if (decision instanceof Decision.Hold hold) {
            return hold.reason().toString();
        }
        Map<String, String> words = new HashMap<>();
        TYPES.forEach((word, type) -> words.put(type.toString(), word));
        return ((Decision.Publish) decision)
                .addresses().stream()
                        .map(each -> words.getOrDefault(each.type(), each.type()) + "=" + each.address())
                        .collect(Collectors.joining(" "));
    }

    private static List<String> words(String text) {
        return Splitter.on(' ').omitEmptyStrings().splitToList(text == null ? "" : text);
    }
}
