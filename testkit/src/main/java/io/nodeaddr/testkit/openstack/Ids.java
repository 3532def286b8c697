package io.nodeaddr.testkit.openstack;

import com.google.common.primitives.Longs;
import io.nodeaddr.testkit.Machine;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The IDs of what belongs to a machine. A port's ID can be traced back, so that no request needs a full scan. */
final class Ids {
    /** A port's ID is its machine's XOR one of these masks, which also shuffles the ports. */
    private static final List<UUID> PORT_MASKS = IntStream.range(0, 64)
            .mapToObj(index -> Machine.stableUuid("port", index))
            .toList();

    private Ids() {}

    static UUID port(Machine machine, int index) {
        return toggle(machine.uuid(), index);
    }

    /** The UUIDs among which is that of the port's machine. */
    static Stream<UUID> possibleOwners(UUID port) {
        return IntStream.range(0, PORT_MASKS.size()).mapToObj(index -> toggle(port, index));
    }

    private static UUID toggle(UUID id, int index) {
        UUID mask = PORT_MASKS.get(index);
        return new UUID(
                id.getMostSignificantBits() ^ mask.getMostSignificantBits(),
                id.getLeastSignificantBits() ^ mask.getLeastSignificantBits());
    }

    static String mac(Machine machine, int index) {
        return "fa:16:3e:"
                + HexFormat.ofDelimiter(":")
                        .formatHex(Longs.toByteArray(port(machine, index).getLeastSignificantBits()), 5, 8);
    }

    static String network(String name) {
        return Machine.stableUuid("network", name).toString();
    }

    static Optional<UUID> parse(String text) {
        try {
            return Optional.of(UUID.fromString(text));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }
}
