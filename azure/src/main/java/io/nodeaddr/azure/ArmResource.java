package io.nodeaddr.azure;

import static com.google.common.base.Strings.nullToEmpty;
import static java.util.Objects.requireNonNullElse;

import com.azure.resourcemanager.compute.fluent.models.VirtualMachineInner;
import com.azure.resourcemanager.compute.fluent.models.VirtualMachineScaleSetInner;
import com.azure.resourcemanager.compute.fluent.models.VirtualMachineScaleSetVMInner;
import com.azure.resourcemanager.compute.models.NetworkInterfaceReference;
import com.azure.resourcemanager.compute.models.NetworkProfile;
import com.azure.resourcemanager.compute.models.OSProfile;
import com.azure.resourcemanager.compute.models.OrchestrationMode;
import com.azure.resourcemanager.compute.models.VirtualMachineScaleSetOSProfile;
import com.azure.resourcemanager.compute.models.VirtualMachineScaleSetVMProfile;
import com.azure.resourcemanager.network.fluent.models.NetworkInterfaceInner;
import com.azure.resourcemanager.network.fluent.models.NetworkInterfaceIpConfigurationInner;
import com.azure.resourcemanager.network.fluent.models.PublicIpAddressInner;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The few fields that are kept of the SDK's large models. Text that a reply lacks is empty. */
sealed interface ArmResource {
    ResourceId ref();

    /**
     * A VM of any kind.
     *
     * @param zone as in the Node's label. For a VM in no zone that is the fault domain, which a group's list lacks
     */
    record Vm(
            ResourceId ref,
            String providerId,
            String name,
            String computerName,
            String taggedName,
            String uuid,
            String size,
            String location,
            String zone,
            List<ResourceId> nics,
            Optional<ResourceId> primaryNic)
            implements ArmResource {
        static Vm of(VirtualMachineInner vm, String nameTag) {
            return of(
                    vm,
                    nameTag,
                    vm.vmId(),
                    vm.osProfile(),
                    vm.networkProfile(),
                    vm.hardwareProfile() == null ? null : vm.hardwareProfile().vmSize(),
                    vm.zones(),
                    vm.instanceView() == null ? null : vm.instanceView().platformFaultDomain());
        }

        static Vm ofSet(VirtualMachineScaleSetVMInner vm, String nameTag) {
            return of(
                    vm,
                    nameTag,
                    vm.vmId(),
                    vm.osProfile(),
                    vm.networkProfile(),
                    vm.sku() == null ? null : vm.sku().name(),
                    vm.zones(),
                    vm.instanceView() == null ? null : vm.instanceView().platformFaultDomain());
        }

        private static Vm of(
                com.azure.core.management.Resource vm,
                String nameTag,
                @Nullable String uuid,
                @Nullable OSProfile os,
                @Nullable NetworkProfile network,
                @Nullable Object size,
                @Nullable List<String> zones,
                @Nullable Integer faultDomain) {
            List<NetworkInterfaceReference> nics = orNone(network == null ? null : network.networkInterfaces());
            String location = lower(vm.location());
            return new Vm(
                    ResourceId.of(vm.id()),
                    ResourceId.providerIdOf(vm.id()),
                    lower(vm.name()),
                    lower(os == null ? null : os.computerName()),
                    tag(vm, nameTag),
                    lower(uuid),
                    Objects.toString(size, ""),
                    location,
                    orNone(zones).stream()
                            .findFirst()
                            .map(zone -> location + "-" + zone)
                            .orElse(Objects.toString(faultDomain, "")),
                    nics.stream().map(nic -> ResourceId.of(nic.id())).toList(),
                    nics.stream()
                            .filter(nic -> Boolean.TRUE.equals(nic.primary()))
                            .findFirst()
                            .map(nic -> ResourceId.of(nic.id())));
        }
    }

    /** A NIC. All of its configurations are in one subnet. */
    record NetworkInterface(ResourceId ref, boolean primary, String subnetId, List<IpConfig> configs)
            implements ArmResource {
        static NetworkInterface of(NetworkInterfaceInner nic) {
            List<NetworkInterfaceIpConfigurationInner> configs = orNone(nic.ipConfigurations());
            return new NetworkInterface(
                    ResourceId.of(nic.id()),
                    Boolean.TRUE.equals(nic.primary()),
                    configs.stream()
                            .flatMap(config -> Stream.ofNullable(config.subnet()))
                            .map(subnet -> nullToEmpty(subnet.id()).intern())
                            .findFirst()
                            .orElse(""),
                    configs.stream().map(IpConfig::of).toList());
        }
    }

    /** One of a NIC's IP configurations. Its address may be a CIDR block. */
    record IpConfig(String address, boolean primary, Optional<ResourceId> publicIp) {
        static IpConfig of(NetworkInterfaceIpConfigurationInner config) {
            return new IpConfig(
                    nullToEmpty(config.privateIpAddress()),
                    Boolean.TRUE.equals(config.primary()),
                    Optional.ofNullable(config.publicIpAddress()).map(ip -> ResourceId.of(ip.id())));
        }
    }

    /** A dynamic one has no address while its VM is deallocated. */
    record PublicIp(ResourceId ref, String address) implements ArmResource {
        static PublicIp of(PublicIpAddressInner ip) {
            return new PublicIp(ResourceId.of(ip.id()), nullToEmpty(ip.ipAddress()));
        }
    }

    /** A scale set. The computer names in a uniform one start with its prefix. */
    record ScaleSet(ResourceId ref, boolean uniform, String prefix) implements ArmResource {
        static ScaleSet of(VirtualMachineScaleSetInner set) {
            String prefix = Optional.ofNullable(set.virtualMachineProfile())
                    .map(VirtualMachineScaleSetVMProfile::osProfile)
                    .map(VirtualMachineScaleSetOSProfile::computerNamePrefix)
                    .orElse(set.name());
            return new ScaleSet(
                    ResourceId.of(set.id()),
                    !OrchestrationMode.FLEXIBLE.equals(set.orchestrationMode()),
                    lower(prefix));
        }

        ListScope scope() {
            return new ListScope(ref.subscription(), ref.group(), ref.name(0));
        }
    }

    /** Azure compares the names of tags without regard to case. */
    private static String tag(com.azure.core.management.Resource resource, String name) {
        return requireNonNullElse(resource.tags(), Map.<String, String>of()).entrySet().stream()
                .filter(tag -> tag.getKey().equalsIgnoreCase(name))
                .map(tag -> nullToEmpty(tag.getValue()))
                .findFirst()
                .orElse("");
    }

    private static String lower(@Nullable String text) {
        return nullToEmpty(text).toLowerCase(Locale.ROOT);
    }

    private static <T> List<T> orNone(@Nullable List<T> list) {
        return requireNonNullElse(list, List.of());
    }
}
