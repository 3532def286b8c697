package io.nodeaddr.metal.host;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Tells whether a better answer may still come, as when a DHCP lease is late at boot. Until then another device would win,
 * and the kubelet would start on it.
 */
public record LateAddresses(HostFacts facts, NodeIp answer, NodeIpFile.Earlier earlier) {

    public boolean areExpected() {
        if (answer.problem().isPresent()) {
            return true;
        }
        return earlier.addresses().isEmpty() ? mayDecideTheFirstAnswer() : earlierDeviceIsEmpty();
    }

    /**
     * The answer once the time is up. The Node does not leave a device that is only without its address. Nor does it
     * leave one that is gone, as that of a failed VPN is, for a guess by the default route.
     */
    public NodeIp finalAnswer() {
        boolean deviceExists =
                facts.host().devices().stream().anyMatch(device -> device.name().equals(earlier.device()));
        return answer.problem().isEmpty()
                        && !earlier.device().isEmpty()
                        && earlierDeviceIsEmpty()
                        && (deviceExists || !isDecided())
                ? answer.refused(
                        "The earlier answer, %s, is gone, and %s has no other address. Bring it up, or delete the --write file to choose anew."
                                .formatted(earlier.addresses().get(0), Text.printable(earlier.device())))
                : answer;
    }

    /** A virtual IP that stays on the device is not its own address. */
    private boolean earlierDeviceIsEmpty() {
        return earlier.addresses().stream()
                .limit(1)
                .anyMatch(ip -> facts.host().addresses().stream()
                        .filter(address -> address.local().scope() == IpAddress.Scope.GLOBAL
                                && address.drawback().isEmpty())
                        .noneMatch(address -> address.local().equals(ip)
                                || (address.device().name().equals(earlier.device())
                                        && address.local().family() == ip.family()
                                        && !facts.apiServer().contains(address.local()))));
    }

    /** Whether a setting or the API server's address gives the answer. */
    private boolean isDecided() {
        return answer.isSelected()
                || facts.instance().hostReport().orElseThrow().towardsApiServer().stream()
                        .anyMatch(place ->
                                place.addresses().contains(answer.addresses().get(0)));
    }

    /** Whether a device that could get an address has none, while nothing has decided. */
    private boolean mayDecideTheFirstAnswer() {
        IpAddress chosen = answer.addresses().get(0);
        IpFamily family = facts.apiServer().isEmpty() ? IpFamily.IPV4 : chosen.family();
        Set<String> inUse = facts.host().ownAddresses().stream()
                .filter(address -> address.local().family() == family)
                .flatMap(address ->
                        Stream.of(address.device().name(), address.device().parent()))
                .collect(Collectors.toSet());
        return !isDecided()
                && facts.host().devices().stream()
                        .anyMatch(device -> device.up()
                                && device.master().isEmpty()
                                && !device.isLocal()
                                && !facts.host().isForContainers(device)
                                && !inUse.contains(device.name()));
    }
}
