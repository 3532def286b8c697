package io.nodeaddr.azure;

import io.nodeaddr.core.model.CloudTraits;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import java.util.Optional;

/**
 * Azure's CCM and cloud-node-manager know only the primary NIC's own addresses.
 *
 * @param nodeIpPools the line that makes the load balancers' backend pools follow the InternalIPs
 */
record AzureTraits(Optional<Origin> nodeIpPools) implements CloudTraits {
    private static final String POOL_TYPE = "loadBalancerBackendPoolConfigurationType";

    static AzureTraits read(AzureJson json) {
        return new AzureTraits(json.plain(POOL_TYPE)
                .filter(type -> type.value().equalsIgnoreCase("nodeIP"))
                .map(Setting::origin));
    }

    @Override
    public boolean isKnownToCcm(Nic nic, Nic.Address address) {
        return nic.position() == 0 && address.mark() == Nic.Mark.PRIMARY;
    }

    @Override
    public Optional<String> loadBalancerProblem(Instance instance, IpAddress from, Optional<IpAddress> to) {
        return nodeIpPools
                .filter(line -> isOnPrimaryNic(instance, from)
                        && to.filter(ip -> isOnPrimaryNic(instance, ip)).isEmpty())
                .map(line ->
                        "%s is nodeIP (%s), so the backend pools would follow the Node off its primary NIC. Check first that the load balancers and security groups reach the new subnet."
                                .formatted(POOL_TYPE, line));
    }

    private static boolean isOnPrimaryNic(Instance instance, IpAddress ip) {
        return instance.nicWith(ip).filter(nic -> nic.position() == 0).isPresent();
    }
}
