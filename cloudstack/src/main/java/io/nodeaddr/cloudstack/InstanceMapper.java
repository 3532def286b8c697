package io.nodeaddr.cloudstack;

import com.google.common.base.Suppliers;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.cloud.lookup.CircuitBreaker;
import io.nodeaddr.cloudstack.Inventory.StaticNat;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Nic;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns the VMs of one search into instances. It lists the static NATs at most once, and only if a VM needs that. */
final class InstanceMapper {
    private final Optional<String> region;
    private final Supplier<ListMultimap<String, StaticNat>> natsByVm;

    InstanceMapper(Inventory inventory, Optional<String> region) {
        this.region = region;
        CircuitBreaker once = new CircuitBreaker(1);
        this.natsByVm = Suppliers.memoize(() -> Multimaps.index(once.call(inventory::staticNats), StaticNat::vmId));
    }

    /** Facts that are incomplete make this VM unknown, and no other. */
    Lookup found(Vm vm, Lookup.Match match) {
        try {
            return new Lookup.Found(instanceOf(vm), match);
        } catch (CloudException e) {
            return new Lookup.Unknown(e.getMessage());
        }
    }

    private Instance instanceOf(Vm vm) {
        List<StaticNat> nats = natsOf(vm);
        String type = vm.offering().replaceAll("[^A-Za-z0-9]", ""); // as upstream, so m1.large is m1large
        return new Instance(
                vm.id(),
                ProviderIds.SCHEME + vm.id(),
                IntStream.range(0, vm.adapters().size())
                        .mapToObj(place -> nicOf(place, vm, nats))
                        .toList(),
                vm.hasDeviceIds(),
                List.of(),
                new Instance.Names(List.of(), List.of(vm.name()), vm.taggedName()),
                new Instance.Placement(type, vm.zone(), region.orElse(vm.zone()), Map.of()),
                Instance.Membership.ACCEPTED);
    }

    private List<StaticNat> natsOf(Vm vm) {
        if (vm.publicIp().isEmpty()) {
            return List.of();
        }
        List<String> targets = vm.adapters().stream()
                .flatMap(adapter -> Stream.concat(adapter.primary().stream(), adapter.secondary().stream()))
                .filter(address -> parse(address).family() == IpFamily.IPV4)
                .toList();
        if (targets.size() == 1) { // an address takes only one static NAT
            return List.of(new StaticNat(vm.id(), vm.publicIp(), targets.get(0)));
        }
        List<StaticNat> nats = natsByVm.get().get(vm.id());
        if (nats.stream().noneMatch(nat -> nat.publicIp().equals(vm.publicIp()) && targets.contains(nat.privateIp()))) {
            throw new CloudException(
                    Kind.MALFORMED,
                    "VM %s has the public address %s, and listPublicIpAddresses does not say where that leads. If this lasts, check that the account may see the address."
                            .formatted(vm.id(), vm.publicIp()));
        }
        return nats;
    }

    /** The CCM takes the first NIC even if another is the default one, so that mark does not count. */
    private static Nic nicOf(int placeInReply, Vm vm, List<StaticNat> nats) {
        Vm.Adapter adapter = vm.adapters().get(placeInReply);
        List<Nic.Address> addresses = Stream.concat(
                        adapter.primary().stream().map(ip -> addressOf(ip, Nic.Mark.PRIMARY, vm, nats)),
                        adapter.secondary().stream().map(ip -> addressOf(ip, Nic.Mark.SECONDARY, vm, nats)))
                .toList();
        int position = vm.hasDeviceIds() ? adapter.device().orElseThrow() : placeInReply;
        return new Nic(adapter.id(), position, adapter.network(), Nic.Kind.PLAIN, true, addresses, List.of());
    }

    private static Nic.Address addressOf(String ip, Nic.Mark mark, Vm vm, List<StaticNat> nats) {
        List<Nic.PublicAddress> translated = nats.stream()
                .filter(nat -> nat.privateIp().equals(ip))
                .map(nat -> new Nic.PublicAddress(
                        parse(nat.publicIp()), nat.publicIp().equals(vm.publicIp())))
                .toList();
        return new Nic.Address(parse(ip), mark, translated);
    }

    private static IpAddress parse(String address) {
        return IpAddress.parse(address)
                .orElseThrow(() -> new CloudException(
                        Kind.MALFORMED,
                        "CloudStack gives %s as an IP address. Check the VM's NICs.".formatted(Text.quote(address))));
    }
}
