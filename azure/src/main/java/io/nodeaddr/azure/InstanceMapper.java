package io.nodeaddr.azure;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import io.nodeaddr.azure.ArmResource.IpConfig;
import io.nodeaddr.azure.ArmResource.NetworkInterface;
import io.nodeaddr.azure.ArmResource.Vm;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Network;
import io.nodeaddr.core.model.Nic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns a VM and its parts into an instance. Equal networks and placements are interned, to save memory. */
final class InstanceMapper {
    private static final Pattern SUBNET = Pattern.compile("(?i)(.*/virtualNetworks/([^/]+))/subnets/([^/]+)");

    private final Interner<Network> networks = Interners.newWeakInterner();
    private final Interner<Instance.Placement> placements = Interners.newWeakInterner();
    private final Cache<String, String> faultDomains =
            CacheBuilder.newBuilder().expireAfterAccess(Duration.ofHours(1)).build();

    /** A subnet is selected by its own name or ID, or by those of its virtual network. */
    static Network network(String subnetId) {
        Matcher id = SUBNET.matcher(subnetId);
        if (!id.matches()) {
            throw new CloudException(
                    Kind.MALFORMED, "Resource Manager gave %s as a subnet's ID.".formatted(Text.quote(subnetId)));
        }
        return new Network(
                id.group(3), List.of(id.group(3), id.group(2), subnetId, id.group(1)), Network.Matching.IGNORING_CASE);
    }

    /** Asks once for each VM. The answer is empty until the VM has been placed. */
    String faultDomain(Vm vm, Supplier<String> ask) {
        String key = vm.ref() + " " + vm.uuid();
        String domain = Objects.requireNonNullElseGet(faultDomains.getIfPresent(key), ask);
        if (!domain.isEmpty()) {
            faultDomains.put(key, domain);
        }
        return domain;
    }

    Instance instance(Vm vm, String zone, List<NetworkInterface> interfaces, Function<ResourceId, String> publicIps) {
        if (interfaces.isEmpty()) {
            throw unreadable(vm.ref(), "no network interface");
        }
        // A uniform scale set may mark the primary NIC only on the NIC itself.
        Predicate<NetworkInterface> isPrimary =
                nic -> vm.primaryNic().map(nic.ref()::equals).orElse(nic.primary());
        List<Nic> nics = new ArrayList<>();
        interfaces.stream()
                .sorted(Comparator.comparing(nic -> !isPrimary.test(nic)))
                .forEachOrdered(nic -> nics.add(toNic(nic, nics.size(), publicIps)));
        List<String> names = Stream.of(vm.name(), vm.computerName())
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList();
        return new Instance(
                vm.ref().toString(),
                vm.providerId(),
                nics,
                true,
                List.of(),
                new Instance.Names(List.of(), names, vm.taggedName()),
                placements.intern(new Instance.Placement(vm.size(), zone, vm.location(), Map.of())),
                Instance.Membership.ACCEPTED);
    }

    /** The first address of each family is the node's own. Azure CNI's pods have the others, or whole blocks. */
    private Nic toNic(NetworkInterface nic, int position, Function<ResourceId, String> publicIps) {
        List<IpConfig> configs = new ArrayList<>(nic.configs());
        configs.sort(Comparator.comparing(config -> !config.primary())); // a sole or an IPv6 one has no mark
        List<Nic.Address> addresses = new ArrayList<>();
        List<Cidr> blocks = new ArrayList<>();
        Set<IpFamily> families = new HashSet<>();
        for (IpConfig config : configs) {
            if (config.address().contains("/")) {
                blocks.add(Cidr.parse(config.address())
                        .orElseThrow(() -> unreadable(nic.ref(), "the block " + Text.quote(config.address()))));
                continue;
            } else if (config.address().isEmpty() && !config.primary()) {
                continue; // a pod's address that is still being assigned must not hold the Node
            }
            IpAddress ip = address(nic.ref(), config.address());
            boolean isOwn = families.add(ip.family());
            List<Nic.PublicAddress> translated = config.publicIp().stream()
                    .map(publicIps)
                    .filter(text -> !text.isEmpty())
                    .map(text -> new Nic.PublicAddress(address(nic.ref(), text), isOwn && position == 0))
                    .toList();
            addresses.add(new Nic.Address(ip, isOwn ? Nic.Mark.PRIMARY : Nic.Mark.SECONDARY, translated));
        }
        Network network = networks.intern(network(nic.subnetId()));
        return new Nic(nic.ref().name(), position, network, Nic.Kind.PLAIN, true, addresses, blocks);
    }

    private static IpAddress address(ResourceId nic, String text) {
        return IpAddress.parse(text).orElseThrow(() -> unreadable(nic, "the address " + Text.quote(text)));
    }

    private static CloudException unreadable(ResourceId resource, String what) {
        return new CloudException(Kind.MALFORMED, "Resource Manager describes %s with %s.".formatted(resource, what));
    }
}
