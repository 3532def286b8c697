package io.nodeaddr.core.model;

import java.util.Comparator;
import java.util.List;

/** One entry of {@code status.addresses}. Both parts are text, because the API server stores whatever it is sent. */
public record NodeAddress(String type, String address) {
    public static NodeAddress of(AddressType type, String name) {
        return new NodeAddress(type.toString(), name);
    }

    public static NodeAddress of(AddressType type, IpAddress ip) {
        return of(type, ip.toString());
    }

    /** Whether two lists mean the same. Order matters within a type only. */
    public static boolean same(List<NodeAddress> some, List<NodeAddress> others) {
        return some.equals(others)
                || (some.size() == others.size() && byType(some).equals(byType(others)));
    }

    private static List<NodeAddress> byType(List<NodeAddress> addresses) {
        return addresses.stream()
                .sorted(Comparator.comparing(NodeAddress::type))
                .toList();
    }

    public boolean is(AddressType wanted) {
        return type.equals(wanted.toString());
    }

    @Override
    public String toString() {
        return type + " " + address;
    }
}
