package io.nodeaddr.core.model;

public enum IpFamily {
    IPV4("IPv4", 32),
    IPV6("IPv6", 128);

    private final String title;
    private final int bits;

    IpFamily(String title, int bits) {
        this.title = title;
        this.bits = bits;
    }

    public int bits() {
        return bits;
    }

    public IpFamily other() {
        return this == IPV4 ? IPV6 : IPV4;
    }

    @Override
    public String toString() {
        return title;
    }
}
