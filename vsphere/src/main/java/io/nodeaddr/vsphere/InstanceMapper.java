package io.nodeaddr.vsphere;

import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.GuestReport;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Network;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.Setting;
import io.nodeaddr.core.model.Subnet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Maps a VM to an {@link Instance}. */
record InstanceMapper(Vm vm, Hardware hardware, Function<MoRef, List<ManagedEntity>> portGroups) {
    private static final Pattern NAMED_OS = Pattern.compile(
            "(ubuntu|coreos|fedora|opensuse|centos[67]|debian(?:[4-9]|10)|rhel(?:[2-9]|10)|sles1[0-2]|oracleLinux[67]?)(?:_?64)?Guest");

    Instance instance(Zones.Place place, Setting<List<IpFamily>> families) {
        Optional<String> whyNoReport = whyNoReport();
        List<Nic> nics = whyNoReport.isPresent()
                ? List.of()
                : IntStream.range(0, vm.guestNics().size()).mapToObj(this::nic).toList();
        Set<String> unnamed = vm.guestNics().stream()
                .filter(Vm.GuestNic::lacksNetwork)
                .map(Vm.GuestNic::key)
                .collect(Collectors.toUnmodifiableSet());
        return new Instance(
                vm.uuid(),
                ProviderIds.SCHEME + vm.uuid(),
                nics,
                false,
                List.of(),
                new Instance.Names(
                        vm.hostName().isEmpty()
                                ? List.of()
                                : List.of(NodeAddress.of(AddressType.HOSTNAME, vm.hostName())),
                        List.of(vm.name())),
                new Instance.Placement(
                        instanceType(vm.size()), place.zone(), place.region(), Map.of(), place.problem()),
                Instance.Membership.ACCEPTED,
                Optional.of(new GuestReport(whyNoReport, unnamed, hardware.configured(), families)));
    }

    /** vCenter may go on showing the last report after VMware Tools have stopped. */
    private Optional<String> whyNoReport() {
        if (!vm.poweredOn()) {
            return Optional.of(
                    "the VM is not powered on, so VMware Tools report nothing. Power it on, or delete the Node.");
        }
        if (!vm.toolsRunning()) {
            return Optional.of(
                    "VMware Tools are not running in it. Install or start open-vm-tools, and check that exclude-nics in its tools.conf leaves the node's NICs in.");
        }
        boolean hasAddress = vm.guestNics().stream()
                .flatMap(guestNic -> guestNic.addresses().stream())
                .anyMatch(ip -> ip.scope() == IpAddress.Scope.GLOBAL);
        return hasAddress
                ? Optional.empty()
                : Optional.of(
                        "VMware Tools report no address on a virtual NIC. They report at most 16 interfaces, so list the pods' devices, and no NIC of the node, under exclude-nics in tools.conf.");
    }

    private Nic nic(int position) {
        Vm.GuestNic guestNic = vm.guestNics().get(position);
        return new Nic(
                guestNic.key(),
                position,
                guestNic.lacksNetwork() ? backing(guestNic.key()) : guestNic.network(),
                Nic.Kind.PLAIN,
                guestNic.connected(),
                guestNic.addresses().stream().map(ip -> address(guestNic, ip)).toList(),
                List.of());
    }

    private Network backing(String key) {
        return ManagedEntity.network(Optional.ofNullable(hardware.portGroups().get(key))
                .flatMap(group -> portGroups.apply(group).stream().findFirst())
                .map(ManagedEntity::name)
                .orElse(hardware.standardNetworks().getOrDefault(key, "")));
    }

    private static Nic.Address address(Vm.GuestNic guestNic, IpAddress ip) {
        return new Nic.Address(
                ip,
                guestNic.isLikelyVip(ip) ? Nic.Mark.SECONDARY : Nic.Mark.UNMARKED,
                List.of(),
                Optional.ofNullable(guestNic.subnets().get(ip)).map(Subnet::of).orElse(Subnet.UNKNOWN));
    }

    static String instanceType(Vm.Size size) {
        return size.cpus() < 0 || size.memoryMib() < 0
                ? ""
                : "vsphere-vm.cpu-" + size.cpus() + ".mem-" + size.memoryMib() / 1024 + "gb.os-"
                        + osName(size.guestId());
    }

    /** The CCM's table, gaps included, so that new Nodes get the same label as those before them. */
    private static String osName(String guestId) {
        Matcher own = NAMED_OS.matcher(guestId);
        return switch (guestId) {
            case "centos64Guest" -> "centos64";
            case "sles64Guest" -> "sles64";
            case "vmwarePhoton64Guest" -> "photon";
            case "windows9Server64Guest" -> "win10server";
            case "otherGuest", "otherGuest64" -> "other";
            default ->
                own.matches() ? own.group(1) : guestId.matches("other(26x|3x)?Linux(64)?Guest") ? "linux" : "unknown";
        };
    }
}
