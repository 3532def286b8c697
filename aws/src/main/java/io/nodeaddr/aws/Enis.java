package io.nodeaddr.aws;

import static com.google.common.base.Strings.nullToEmpty;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.Network;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.Nic.Mark;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.ec2.model.Instance;
import software.amazon.awssdk.services.ec2.model.InstanceIpv4Prefix;
import software.amazon.awssdk.services.ec2.model.InstanceIpv6Prefix;
import software.amazon.awssdk.services.ec2.model.InstanceNetworkInterface;
import software.amazon.awssdk.services.ec2.model.InstanceNetworkInterfaceAssociation;
import software.amazon.awssdk.services.ec2.model.InstancePrivateIpAddress;
import software.amazon.awssdk.services.ec2.model.NetworkInterfaceStatus;

/** Turns an instance's ENIs into NICs. */
final class Enis {
    /** More than any instance type has on one card. */
    private static final int DEVICES_PER_CARD = 1000;

    /** Tags would be more reliable, but DescribeInstances does not give an ENI's tags. */
    private static final List<String> CNI_DESCRIPTIONS =
            List.of("aws-K8S-", "Cilium-CNI", "aws-k8s-trunk-eni", "aws-k8s-branch-eni");

    private static final Set<String> CNI_TYPES = Set.of("trunk", "branch");

    private Enis() {}

    static List<InstanceNetworkInterface> inUse(Instance instance) {
        return instance.networkInterfaces().stream()
                .filter(eni -> eni.status() == NetworkInterfaceStatus.IN_USE)
                .toList();
    }

    /** Whether the ENI has all that {@link #toNic} needs, or is not in use. */
    static boolean isComplete(InstanceNetworkInterface eni) {
        if (eni.status() != NetworkInterfaceStatus.IN_USE) {
            return !Strings.isNullOrEmpty(eni.statusAsString());
        }
        return Stream.of(eni.networkInterfaceId(), eni.subnetId(), eni.vpcId()).noneMatch(Strings::isNullOrEmpty)
                && eni.attachment() != null
                && eni.attachment().deviceIndex() != null
                && (Strings.isNullOrEmpty(eni.privateIpAddress())
                        || !eni.privateIpAddresses().isEmpty());
    }

    static Nic toNic(Instance instance, InstanceNetworkInterface eni, Network network) {
        int position = requireNonNullElse(eni.attachment().networkCardIndex(), 0) * DEVICES_PER_CARD
                + eni.attachment().deviceIndex();
        List<Nic.Address> addresses = new ArrayList<>();
        for (InstancePrivateIpAddress each : eni.privateIpAddresses()) {
            boolean primary = isSet(each.primary());
            addresses.add(new Nic.Address(
                    parse(each.privateIpAddress(), IpAddress::parse),
                    primary ? Mark.PRIMARY : Mark.SECONDARY,
                    publicAddresses(
                            each.association(),
                            primary && position == 0 ? nullToEmpty(instance.publicIpAddress()) : "")));
        }
        // A primary IPv6 address is optional. Without one, EC2 says nothing of their rank.
        Mark others = eni.ipv6Addresses().stream().anyMatch(each -> isSet(each.isPrimaryIpv6()))
                ? Mark.SECONDARY
                : Mark.UNMARKED;
        eni.ipv6Addresses()
                .forEach(each -> addresses.add(new Nic.Address(
                        parse(each.ipv6Address(), IpAddress::parse),
                        isSet(each.isPrimaryIpv6()) ? Mark.PRIMARY : others,
                        List.of())));
        List<Cidr> prefixes = Stream.concat(
                        eni.ipv4Prefixes().stream().map(InstanceIpv4Prefix::ipv4Prefix),
                        eni.ipv6Prefixes().stream().map(InstanceIpv6Prefix::ipv6Prefix))
                .map(prefix -> parse(prefix, Cidr::parse))
                .toList();
        Nic.Kind kind = position != 0 && isForPods(eni) ? Nic.Kind.POD : Nic.Kind.PLAIN;
        return new Nic(eni.networkInterfaceId(), position, network, kind, true, addresses, prefixes);
    }

    private static boolean isForPods(InstanceNetworkInterface eni) {
        return CNI_TYPES.contains(nullToEmpty(eni.interfaceType()))
                || CNI_DESCRIPTIONS.stream().anyMatch(nullToEmpty(eni.description())::startsWith);
    }

    /** @param own the instance's own public address, if this is the private one that it belongs to */
    private static List<Nic.PublicAddress> publicAddresses(
            @Nullable InstanceNetworkInterfaceAssociation association, String own) {
        Stream<String> bound =
                association == null ? Stream.empty() : Stream.of(association.publicIp(), association.carrierIp());
        return Stream.concat(Stream.of(own), bound)
                .filter(text -> !Strings.isNullOrEmpty(text))
                .distinct()
                .map(text -> new Nic.PublicAddress(parse(text, IpAddress::parse), text.equals(own)))
                .toList();
    }

    private static boolean isSet(@Nullable Boolean flag) {
        return flag != null && flag;
    }

    private static <T> T parse(@Nullable String text, Function<String, Optional<T>> parser) {
        return parser.apply(nullToEmpty(text))
                .orElseThrow(() -> new CloudException(
                        Kind.MALFORMED,
                        "EC2 gave %s as an address of the instance.".formatted(Text.quote(nullToEmpty(text)))));
    }
}
