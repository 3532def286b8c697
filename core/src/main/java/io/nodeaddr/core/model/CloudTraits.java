package io.nodeaddr.core.model;

import java.util.Optional;

/** What one cloud and its cloud-controller-manager (CCM) do with addresses, as far as cloud.conf shows. */
public interface CloudTraits {
    CloudTraits DEFAULT = new CloudTraits() {};

    /** Whether the CCM knows this address of an instance. It initialises no Node whose --node-ip it does not know. */
    default boolean isKnownToCcm(Nic nic, Nic.Address address) {
        return true;
    }

    /** Whether the cloud can route one address to several instances, as it does for a virtual IP. */
    default boolean sharesRoutedAddresses() {
        return true;
    }

    /**
     * Says why the CCM's load balancers would lose the Node if one address replaced the other, and the fix.
     *
     * @param to empty if the Node is left with no InternalIP of this family
     */
    default Optional<String> loadBalancerProblem(Instance instance, IpAddress from, Optional<IpAddress> to) {
        return Optional.empty();
    }

    /** The same for the CCM's route to the Node's pods. */
    default Optional<String> routeProblem(Instance instance, IpAddress from, Optional<IpAddress> to) {
        return Optional.empty();
    }
}
