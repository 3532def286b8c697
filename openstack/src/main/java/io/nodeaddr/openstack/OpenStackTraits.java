package io.nodeaddr.openstack;

import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Section;
import io.nodeaddr.core.model.CloudTraits;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.Setting;
import io.nodeaddr.core.model.Subnet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The keys by which the CCM ties load balancers and pod routes to one subnet.
 *
 * @param memberSubnets that of {@code [LoadBalancer]}, and that of each class which has its own
 */
record OpenStackTraits(List<MemberSubnet> memberSubnets, Optional<Setting<String>> routerId) implements CloudTraits {
    private static final String MEMBER_SUBNET = "member-subnet-id";
    private static final String SUBNET = "subnet-id";

    static OpenStackTraits read(ConfFile file) {
        Section shared = file.section("LoadBalancer");
        // Only the CCM uses these. They resemble the two keys above, and must not be reported as typos.
        shared.ignore("floating-subnet-id", "floating-subnet", "network-id");
        List<Section> classes = file.namedSubsections("LoadBalancerClass");
        classes.forEach(own -> own.ignore("floating-subnet-id", "floating-subnet", "network-id"));
        Optional<MemberSubnet> sharedMembers = MemberSubnet.in(shared, MEMBER_SUBNET);
        List<MemberSubnet> subnets = Stream.concat(Stream.of(shared), classes.stream())
                .flatMap(
                        section -> MemberSubnet.in(section, MEMBER_SUBNET)
                                .or(() -> sharedMembers)
                                .or(() -> MemberSubnet.in(section, SUBNET))
                                .stream())
                .distinct()
                .toList();
        boolean enabled = shared.bool("enabled").map(Setting::value).orElse(true);
        return new OpenStackTraits(
                enabled ? subnets : List.of(), file.section("Route").string("router-id"));
    }

    /** The CCM gives all members of a pool one subnet, whatever their addresses are. */
    @Override
    public Optional<String> loadBalancerProblem(Instance instance, IpAddress from, Optional<IpAddress> to) {
        String oldSubnet = subnetOf(instance, from).id();
        String newSubnet = to.map(ip -> subnetOf(instance, ip).id()).orElse("");
        return memberSubnets.stream()
                // An address on a port that Neutron hides may be in any subnet.
                .filter(members -> members.is(oldSubnet)
                        || (oldSubnet.isEmpty() && instance.nicWith(from).isPresent()))
                .filter(members -> !members.is(newSubnet))
                .findFirst()
                .map(members ->
                        "The CCM puts load balancer members in the subnet of %s (%s), and the Node would leave it. Set member-subnet-id to the new address's subnet, and restart the CCM."
                                .formatted(members.key(), members.id().origin()));
    }

    /** The CCM deletes a route whose next hop no Node lists, and can add one only on a subnet of its router. */
    @Override
    public Optional<String> routeProblem(Instance instance, IpAddress from, Optional<IpAddress> to) {
        return routerId.filter(router -> to.filter(
                                ip -> subnetOf(instance, ip).routerId().equals(router.value()))
                        .isEmpty())
                .map(router ->
                        "The CCM would delete the route to the Node's pods, since Neutron shows no port of router-id (%s) on a subnet where the Node would have this family. Add the new subnet to that router."
                                .formatted(router.origin()));
    }

    private static Subnet subnetOf(Instance instance, IpAddress ip) {
        return instance.nicWith(ip)
                .flatMap(nic -> nic.address(ip))
                .map(Nic.Address::subnet)
                .orElse(Subnet.UNKNOWN);
    }

    record MemberSubnet(String key, Setting<String> id) {
        static Optional<MemberSubnet> in(Section section, String key) {
            return section.string(key).map(id -> new MemberSubnet(key, id));
        }

        boolean is(String subnetId) {
            return id.value().equalsIgnoreCase(subnetId);
        }
    }
}
