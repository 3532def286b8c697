package io.nodeaddr.vsphere;

import com.google.common.primitives.Ints;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Network;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A virtual machine. Its host name and its NICs are as the guest reports them.
 *
 * @param uuid the BIOS UUID in lower case. Empty if the VM's files are out of vCenter's reach
 * @param missingProperty the property that vCenter failed to give, which leaves the VM unknown
 */
record Vm(
        MoRef ref,
        String name,
        String uuid,
        boolean template,
        boolean poweredOn,
        String hostName,
        boolean toolsRunning,
        List<GuestNic> guestNics,
        Size size,
        Parents parents,
        Optional<String> missingProperty) {
    static final List<String> PROPERTIES = List.of(
            "name",
            "parent",
            "resourcePool",
            "config.uuid",
            "config.template",
            "runtime.powerState",
            "runtime.host",
            "guest.hostName",
            "guest.toolsRunningStatus",
            "guest.net",
            "summary.config.numCpu",
            "summary.config.memorySizeMB",
            "summary.config.guestId");

    static Vm of(ManagedObject vm) {
        return new Vm(
                vm.content().at("obj").ref().orElseThrow(),
                ManagedObject.unescape(vm.text("name")),
                vm.text("config.uuid").toLowerCase(Locale.ROOT),
                vm.text("config.template").equals("true"),
                vm.text("runtime.powerState").equals("poweredOn"),
                vm.text("guest.hostName"),
                !vm.text("guest.toolsRunningStatus").equals("guestToolsNotRunning"),
                vm.get("guest.net").children().stream()
                        .filter(report -> number(report.at("deviceConfigId")) >= 0)
                        .map(GuestNic::of)
                        .toList(),
                new Size(
                        number(vm.get("summary.config.numCpu")),
                        number(vm.get("summary.config.memorySizeMB")),
                        vm.text("summary.config.guestId")),
                new Parents(
                        vm.get("runtime.host").ref(),
                        vm.get("resourcePool").ref(),
                        vm.get("parent").ref()),
                vm.missingProperty());
    }

    private static int number(Xml element) {
        return Objects.requireNonNullElse(Ints.tryParse(element.text()), -1);
    }

    /**
     * What the guest reports of one virtual NIC. The guest's own devices, such as a CNI's bridge, are left out.
     *
     * @param network empty if the report names none
     * @param addresses in the order of the report
     * @param subnets of the addresses whose prefix length is reported
     */
    record GuestNic(
            String key, Network network, boolean connected, List<IpAddress> addresses, Map<IpAddress, Cidr> subnets) {
        static GuestNic of(Xml report) {
            List<Xml> details = report.at("ipConfig").all("ipAddress").toList();
            Map<IpAddress, Cidr> subnets = new HashMap<>();
            for (Xml detail : details) {
                int length = number(detail.at("prefixLength"));
                IpAddress.parse(detail.at("ipAddress").text())
                        .filter(ip -> length > 0 && length <= ip.family().bits())
                        .ifPresent(ip -> subnets.put(ip, new Cidr(ip, length)));
            }
            return new GuestNic(
                    report.at("deviceConfigId").text(),
                    ManagedEntity.network(report.at("network").text()),
                    !report.at("connected").text().equals("false"),
                    Stream.concat(report.all("ipAddress"), details.stream().map(detail -> detail.at("ipAddress")))
                            .flatMap(address -> IpAddress.parse(address.text()).stream())
                            .distinct()
                            .toList(),
                    Map.copyOf(subnets));
        }

        /** An IPv4 /32 beside any wider prefix. DHCPv6 gives a /128, so IPv6 is not judged. */
        boolean isLikelyVip(IpAddress ip) {
            return ip.family() == IpFamily.IPV4
                    && Cidr.host(ip).equals(subnets.get(ip))
                    && subnets.entrySet().stream()
                            .anyMatch(other -> other.getKey().family() == IpFamily.IPV4
                                    && other.getKey().scope() == IpAddress.Scope.GLOBAL
                                    && !other.getValue().isSingleHost());
        }

        boolean lacksNetwork() {
            return network.names().isEmpty() && !addresses.isEmpty();
        }
    }

    record Size(int cpus, int memoryMib, String guestId) {}

    record Parents(Optional<MoRef> host, Optional<MoRef> pool, Optional<MoRef> folder) {}
}
