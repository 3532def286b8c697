package io.nodeaddr.metal.host;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.nodeaddr.core.model.HostReport;
import io.nodeaddr.core.model.HostReport.Place;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Network;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.Subnet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Describes a {@link Host} to the policy as an instance, with a NIC for each device.
 *
 * @param apiServer its addresses, or none if it is not known
 * @param routesToApiServer those other than a default route
 */
public record HostFacts(Host host, List<IpAddress> apiServer, List<Route> routesToApiServer) {
    public static HostFacts read(Ip ip, List<IpAddress> apiServer) {
        return new HostFacts(
                HostReader.read(ip),
                apiServer,
                apiServer.stream()
                        .flatMap(address -> HostReader.routeTo(address, ip).stream())
                        .toList());
    }

    Instance instance() {
        ListMultimap<Device, Address> byDevice = Multimaps.index(host.addresses(), Address::device);
        List<Nic> nics = new ArrayList<>();
        for (Device device : host.devices()) {
            nics.add(nic(device, nics.size(), byDevice.get(device)));
        }
        List<Address> own = host.ownAddresses();
        return new Instance(
                "this host",
                "",
                nics,
                true,
                List.of(),
                new Instance.Names(List.of(), List.of()),
                Instance.Placement.NONE,
                Instance.Membership.ACCEPTED,
                Optional.of(new HostReport(unusable(own), virtual(own), towardsApiServer(own), byDefaultRoute())));
    }

    private Nic nic(Device device, int position, List<Address> addresses) {
        List<String> names = Stream.concat(Stream.of(device.name()), device.alternativeNames().stream())
                .toList();
        return new Nic(
                device.name(),
                position,
                new Network(device.name(), names, Network.Matching.WILDCARDS),
                host.isForContainers(device) ? Nic.Kind.POD : Nic.Kind.PLAIN,
                device.up(),
                addresses.stream().map(HostFacts::nicAddress).toList(),
                List.of());
    }

    private static Nic.Address nicAddress(Address address) {
        return new Nic.Address(address.local(), Nic.Mark.UNMARKED, List.of(), Subnet.of(address.subnet()));
    }

    /** An address that is on two devices is usable if it is so on one. */
    private Map<IpAddress, String> unusable(List<Address> own) {
        Map<IpAddress, String> unusable = new HashMap<>();
        host.addresses().forEach(address -> address.drawback().ifPresent(why -> unusable.put(address.local(), why)));
        own.forEach(address -> unusable.remove(address.local()));
        return unusable;
    }

    /** The API server's address is the shared one wherever the host has another of its subnet that is not virtual. */
    private Set<IpAddress> virtual(List<Address> own) {
        List<Address> wide =
                own.stream().filter(address -> !address.subnet().isSingleHost()).toList();
        List<Address> primary =
                wide.stream().filter(address -> !address.secondary()).toList();
        return ips(
                own,
                address -> address.secondary()
                        || ((apiServer.contains(address.local())
                                        || (address.device().isLocal()
                                                && address.subnet().isSingleHost()))
                                && primary.stream()
                                        .anyMatch(other -> !other.local().equals(address.local())
                                                && other.isBeside(address.local()))));
    }

    private List<Place> towardsApiServer(List<Address> own) {
        List<Address> near = host.addresses().stream()
                .filter(address -> apiServer.stream().anyMatch(address::isBeside))
                .toList();
        // A DHCPv6 lease is a single host, and only its neighbour on the device shows the subnet.
        Predicate<Address> isInSubnet = address -> near.stream()
                .anyMatch(other -> other.device().equals(address.device()) && other.isBeside(address.local()));
        // A VPN gives a single host, and no route to it. On lo or beside another address, it is as likely a virtual IP.
        Predicate<Address> isApiServer = address -> apiServer.contains(address.local())
                && !address.device().isLocal()
                && own.stream()
                        .noneMatch(other -> other.device().equals(address.device())
                                && other.local().family() == address.local().family()
                                && !other.equals(address));
        Set<Device> nearDevices = own.stream()
                .filter(isInSubnet.or(isApiServer))
                .map(Address::device)
                .collect(Collectors.toSet());
        Predicate<Address> isOnRoute =
                address -> routesToApiServer.stream().anyMatch(route -> route.leavesBy(address.device()));
        List<Address> all = host.addresses();
        return List.of(
                new Place("is in the API server's subnet", ips(all, isInSubnet)),
                new Place("is the API server's own address", ips(own, isApiServer)),
                new Place(
                        "is on the device that faces the API server",
                        ips(own, address -> nearDevices.contains(address.device()))),
                new Place(
                        "is the source of the route to the API server",
                        ips(
                                all,
                                address -> routesToApiServer.stream()
                                        .anyMatch(route -> address.local().equals(route.source())))),
                new Place("is on the device of the route to the API server", ips(all, isOnRoute)));
    }

    /** Where lo has the API server's address and another, the first is most likely an anycast one. */
    private List<Place> byDefaultRoute() {
        List<Place> places = new ArrayList<>();
        for (IpFamily family : IpFamily.values()) {
            for (Resolver.Place place : new Resolver(host, family).places()) {
                places.add(new Place(
                        place.description(),
                        ips(
                                place.addresses(),
                                address -> !(address.device().isLocal()
                                        && apiServer.contains(address.local())
                                        && place.addresses().size() > 1))));
            }
        }
        return places;
    }

    private static Set<IpAddress> ips(List<Address> addresses, Predicate<Address> wanted) {
        return addresses.stream().filter(wanted).map(Address::local).collect(Collectors.toSet());
    }
}
