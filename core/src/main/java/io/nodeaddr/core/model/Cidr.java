package io.nodeaddr.core.model;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A range of addresses. Host bits are cleared, as Go's {@code ParseCIDR} does. */
public record Cidr(IpAddress network, int prefixLength) {
    private static final Pattern FORM = Pattern.compile("([^/]+)/([0-9]{1,3})");

    public Cidr {
        if (prefixLength < 0 || prefixLength > network.family().bits()) {
            throw new IllegalArgumentException("no " + network.family() + " prefix has length " + prefixLength);
        }
        network = mask(network, prefixLength);
    }

    public static Optional<Cidr> parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        int length = Integer.parseInt(parts.group(2));
        return IpAddress.parse(parts.group(1))
                .filter(address -> length <= address.family().bits())
                .map(address -> new Cidr(address, length));
    }

    /** Also takes a bare address, as a range of one. */
    public static Optional<Cidr> parseRangeOrHost(String text) {
        return parse(text).or(() -> IpAddress.parse(text).map(Cidr::host));
    }

    /** For text that is known to be a range. */
    public static Cidr of(String text) {
        return parse(text).orElseThrow(() -> new IllegalArgumentException("not a CIDR: " + text));
    }

    public static Cidr host(IpAddress address) {
        return new Cidr(address, address.family().bits());
    }

    public IpFamily family() {
        return network.family();
    }

    public boolean isSingleHost() {
        return prefixLength == family().bits();
    }

    public boolean contains(IpAddress address) {
        return mask(address, prefixLength).equals(network);
    }

    private static IpAddress mask(IpAddress address, int length) {
        return new IpAddress(
                address.family(), address.high() & topBits(length), address.low() & topBits(length - Long.SIZE));
    }

    private static long topBits(int count) {
        return count <= 0 ? 0 : -1L << (Long.SIZE - Math.min(count, Long.SIZE));
    }

    @Override
    public String toString() {
        return network + "/" + prefixLength;
    }
}
