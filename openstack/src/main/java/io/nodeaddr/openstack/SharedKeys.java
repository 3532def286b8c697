package io.nodeaddr.openstack;

import io.nodeaddr.cloud.lookup.Uuids;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Networking;
import io.nodeaddr.core.config.Section;
import io.nodeaddr.core.model.Setting;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Warns of the values in {@code [Networking]} that the CCM reads too, and understands differently. */
final class SharedKeys {
    private static final List<String> NETWORK_KEYS = List.of("internal-network-name", "public-network-name");
    private static final String WAY_OUT =
            " If the CCM reads this file, move the line to a file for --networking-config.";

    private SharedKeys() {}

    static void check(ConfFile file) {
        Section section = file.section(Networking.SECTION);
        for (String key : NETWORK_KEYS) {
            Set<String> asRead = section.names(key).stream().map(Setting::value).collect(Collectors.toSet());
            String harm = key.startsWith("internal")
                    ? "Its node controller would give Nodes no InternalIP on this network, as after a roll-back."
                    : "Its node controller would publish this network's addresses as InternalIPs, as after a roll-back.";
            for (Setting<String> written : section.asWritten(key)) {
                difference(key, written.value(), asRead)
                        .ifPresent(text -> file.warn(written.origin(), text + " " + harm + WAY_OUT));
            }
        }
    }

    private static Optional<String> difference(String key, String written, Set<String> asRead) {
        if (written.isEmpty()) {
            // The CCM takes it for a network without a name, which matters only where it is the whole selection.
            return key.startsWith("internal") && asRead.isEmpty()
                    ? Optional.of("an empty %s means any network here, and a network without a name to the CCM."
                            .formatted(key))
                    : Optional.empty();
        }
        if (Uuids.parse(written).isPresent()) {
            return Optional.of("%s is a network's ID, and the CCM matches only names.".formatted(key));
        }
        return asRead.contains(written)
                ? Optional.empty()
                : Optional.of("the CCM takes %s with the invisible characters that are dropped here.".formatted(key));
    }
}
