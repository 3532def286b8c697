package io.nodeaddr.vsphere;

import io.nodeaddr.core.model.CloudTraits;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.Network;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.Origin;
import java.util.Optional;
import java.util.function.Function;

/**
 * The CCM's NSX-T pools follow the InternalIPs, and nothing in its file says which networks their gateway reaches.
 *
 * @param nsxtLoadBalancer a line that switches NSX-T load balancers on
 */
record VsphereTraits(Optional<Origin> nsxtLoadBalancer) implements CloudTraits {
    @Override
    public Optional<String> loadBalancerProblem(Instance instance, IpAddress from, Optional<IpAddress> to) {
        Function<IpAddress, Optional<Network>> networkOf =
                ip -> instance.nicWith(ip).map(Nic::network);
        return nsxtLoadBalancer
                .filter(line -> !networkOf.apply(from).equals(to.flatMap(networkOf)))
                .map(line ->
                        "NSX-T load balancers are configured (%s), and their pools would follow the Node to another network. Check first that their Tier-1 gateway reaches it."
                                .formatted(line));
    }
}
