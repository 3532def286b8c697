package io.nodeaddr.core.model;

import com.google.common.base.CharMatcher;
import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * An IP address that compares by value and prints as in RFC 5952. Parsing never asks DNS.
 *
 * @param high the first 64 bits. An IPv4 address is the top half of these, so that prefixes mask alike in both families
 */
public record IpAddress(IpFamily family, long high, long low) implements Comparable<IpAddress> {
    private static final int LONGEST_TEXT = 45;
    private static final CharMatcher LITERAL = CharMatcher.anyOf("0123456789abcdefABCDEF:.");
    private static final Pattern LEADING_ZEROS = Pattern.compile("(?<![0-9])0+(?=[0-9])");

    /** Leading zeros in IPv4 are decimal and an IPv4-mapped address is IPv4, as in Kubernetes. */
    public static Optional<IpAddress> parse(String text) {
        // Clouds give many empty fields, and the parser below would throw for each.
        if (text.isEmpty() || text.length() > LONGEST_TEXT || !LITERAL.matchesAllOf(text)) {
            return Optional.empty();
        }
        String literal = text.contains(":") ? text : LEADING_ZEROS.matcher(text).replaceAll("");
        try {
            return Optional.of(of(InetAddresses.forString(literal)));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    /** For text that is known to be an address. */
    public static IpAddress of(String text) {
        return parse(text).orElseThrow(() -> new IllegalArgumentException("not an IP address: " + text));
    }

    public static IpAddress of(InetAddress address) {
        ByteBuffer bytes = ByteBuffer.wrap(address.getAddress());
        return bytes.remaining() == Integer.BYTES
                ? new IpAddress(IpFamily.IPV4, (long) bytes.getInt() << Integer.SIZE, 0)
                : new IpAddress(IpFamily.IPV6, bytes.getLong(), bytes.getLong());
    }

    public InetAddress toInetAddress() {
        ByteBuffer bytes = ByteBuffer.allocate(family.bits() / Byte.SIZE);
        if (family == IpFamily.IPV4) {
            bytes.putInt((int) (high >>> Integer.SIZE));
        } else {
            bytes.putLong(high).putLong(low);
        }
        try {
            return InetAddress.getByAddress(bytes.array());
        } catch (UnknownHostException e) {
            throw new AssertionError("4 or 16 bytes are always an address", e);
        }
    }

    public Scope scope() {
        InetAddress address = toInetAddress();
        if (address.isAnyLocalAddress()) {
            return Scope.UNSPECIFIED;
        } else if (address.isLoopbackAddress()) {
            return Scope.LOOPBACK;
        } else if (address.isLinkLocalAddress()) {
            return Scope.LINK_LOCAL;
        } else if (address.isMulticastAddress()) {
            return Scope.MULTICAST;
        }
        return family == IpFamily.IPV4 && high >> Integer.SIZE == -1 ? Scope.BROADCAST : Scope.GLOBAL;
    }

    /** Keeps their order. */
    public static List<IpAddress> firstOfEachFamily(List<IpAddress> addresses) {
        Set<IpFamily> seen = EnumSet.noneOf(IpFamily.class);
        return addresses.stream().filter(address -> seen.add(address.family())).toList();
    }

    /** IPv4 before IPv6, then numerically. */
    @Override
    public int compareTo(IpAddress other) {
        if (family != other.family) {
            return family.compareTo(other.family);
        }
        return high == other.high ? Long.compareUnsigned(low, other.low) : Long.compareUnsigned(high, other.high);
    }

    @Override
    public String toString() {
        return InetAddresses.toAddrString(toInetAddress());
    }

    /** What an address can be used for. Private ranges are {@link #GLOBAL} too. */
    public enum Scope {
        GLOBAL("global"),
        UNSPECIFIED("unspecified"),
        LOOPBACK("loopback"),
        LINK_LOCAL("link-local"),
        MULTICAST("multicast"),
        BROADCAST("broadcast");

        private final String title;

        Scope(String title) {
            this.title = title;
        }

        @Override
        public String toString() {
            return title;
        }
    }
}
