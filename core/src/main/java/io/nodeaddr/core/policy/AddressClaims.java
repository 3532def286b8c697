package io.nodeaddr.core.policy;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.NodeState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which Nodes have or declare an address. It decides who gets one that the cloud knows nothing of. */
final class AddressClaims {
    private final Map<String, NodeState> nodes = new HashMap<>();

    /** Built on first use, since few clusters have a {@code declared-cidr}. */
    private @Nullable SetMultimap<IpAddress, String> byAddress;

    /** Takes in a Node's new state, or null if it is gone, and gives the addresses whose claims have changed. */
    Set<IpAddress> update(String name, @Nullable NodeState node) {
        NodeState former = node == null ? nodes.remove(name) : nodes.put(name, node);
        SetMultimap<IpAddress, String> index = byAddress;
        if (index == null) {
            return Set.of();
        }
        Map<IpAddress, Claim> before = claimsOf(former);
        Map<IpAddress, Claim> after = claimsOf(node);
        before.keySet().forEach(address -> index.remove(address, name));
        after.keySet().forEach(address -> index.put(address, name));
        return Sets.symmetricDifference(before.entrySet(), after.entrySet()).stream()
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    /** Equal claims block each other, so that two Nodes that are decided at once never both get the address. */
    List<String> contendersFor(IpAddress address, NodeState node) {
        Claim own = claimsOf(nodes.getOrDefault(node.name(), node)).getOrDefault(address, Claim.DECLARES);
        return index().get(address).stream()
                .filter(other -> !other.equals(node.name()))
                .filter(other ->
                        requireNonNull(claimsOf(nodes.get(other)).get(address)).compareTo(own) >= 0)
                .sorted()
                .toList();
    }

    private SetMultimap<IpAddress, String> index() {
        if (byAddress == null) {
            SetMultimap<IpAddress, String> index =
                    MultimapBuilder.hashKeys().hashSetValues(1).build();
            nodes.forEach((name, node) -> claimsOf(node).keySet().forEach(address -> index.put(address, name)));
            byAddress = index;
        }
        return byAddress;
    }

    private static Map<IpAddress, Claim> claimsOf(@Nullable NodeState node) {
        Map<IpAddress, Claim> claims = new HashMap<>();
        if (node != null) {
            node.declaredIps().forEach(address -> claims.put(address, Claim.DECLARES));
            Claim has = node.isTainted() ? Claim.HAS_WHILE_JOINING : Claim.HAS;
            node.ips(AddressType.INTERNAL_IP).forEach(address -> claims.put(address, has));
            node.ips(AddressType.EXTERNAL_IP).forEach(address -> claims.put(address, has));
        }
        return claims;
    }

    /** From the weakest. A joining kubelet writes its --node-ip to the Node itself, whoever has that address. */
    private enum Claim {
        DECLARES,
        HAS_WHILE_JOINING,
        HAS
    }
}
