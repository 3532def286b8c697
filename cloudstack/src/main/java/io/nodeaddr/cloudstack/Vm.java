package io.nodeaddr.cloudstack;

import com.google.common.primitives.Ints;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.core.model.Network;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The fields of a VM that are needed. Its {@code hostname} is left out, since that is the hypervisor's.
 *
 * @param publicIp one of its static NAT addresses, on any NIC. Empty if it has none
 */
record Vm(
        String id,
        String name,
        String taggedName,
        String state,
        String zone,
        String offering,
        String publicIp,
        List<Adapter> adapters) {
    /** Admins are still shown such a VM, whose name and addresses another may have by now. */
    private static final Set<String> GONE = Set.of("Destroyed", "Expunging", "Error");

    static Vm of(JsonNode vm, String nameTag) {
        if (text(vm, "id").isEmpty()) {
            throw new CloudException(
                    Kind.MALFORMED,
                    "CloudStack listed a VM without an ID. Check api-url, and any proxy in front of it.");
        }
        return new Vm(
                text(vm, "id"),
                text(vm, "name"),
                vm.path("tags")
                        .valueStream()
                        .filter(tag -> text(tag, "key").equals(nameTag))
                        .map(tag -> text(tag, "value"))
                        .findFirst()
                        .orElse(""),
                text(vm, "state"),
                text(vm, "zonename"),
                text(vm, "serviceofferingname"),
                text(vm, "publicip"),
                vm.path("nic").valueStream().map(Adapter::of).toList());
    }

    /** The API leaves an empty field out. */
    static String text(JsonNode resource, String field) {
        return resource.path(field).asString("");
    }

    boolean exists() {
        return !GONE.contains(state);
    }

    boolean hasDeviceIds() {
        return adapters.stream().allMatch(adapter -> adapter.device().isPresent());
    }

    boolean isStopped() {
        return state.equals("Stopped");
    }

    /**
     * One NIC. On an L2 network it has no address.
     *
     * @param device its index, which older releases do not send
     */
    record Adapter(String id, Optional<Integer> device, Network network, List<String> primary, List<String> secondary) {
        static Adapter of(JsonNode nic) {
            return new Adapter(
                    text(nic, "id"),
                    Optional.ofNullable(Ints.tryParse(text(nic, "deviceid"))),
                    Network.named(
                            text(nic, "networkname"), text(nic, "networkid"), text(nic, "vpcname"), text(nic, "vpcid")),
                    present(Stream.of(text(nic, "ipaddress"), text(nic, "ip6address"))),
                    present(nic.path("secondaryip").valueStream().map(each -> text(each, "ipaddress"))));
        }

        private static List<String> present(Stream<String> addresses) {
            return addresses.filter(address -> !address.isEmpty()).toList();
        }
    }
}
