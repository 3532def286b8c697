package io.nodeaddr.core.policy;

import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.Nic;
import java.util.Optional;

/**
 * What became of one address that the cloud reported or the Node declared, and why.
 *
 * @param range a single host, except for a routed range
 * @param nic empty for free text, and for an address that the cloud does not know
 * @param markedSecondary whether the cloud marks the address, or the one that it is translated to, as secondary
 * @param publishedAs empty if the address is dropped
 */
public record Verdict(
        Cidr range,
        Source source,
        Optional<Nic> nic,
        boolean markedSecondary,
        Optional<AddressType> publishedAs,
        Reason reason) {
    public String address() {
        return range.isSingleHost() ? range.network().toString() : range.toString();
    }

    /** The first address of a routed range. */
    public IpAddress ip() {
        return range.network();
    }

    public boolean isAbout(IpAddress ip) {
        return range.isSingleHost() && range.network().equals(ip);
    }

    /** Whether the cloud or {@code declared-cidr} vouches for it. No other address is ever dialled. */
    public boolean isConfirmed() {
        return source != Source.FREE_TEXT;
    }

    /** What it is while nothing is published. */
    public Verdict withheld() {
        return publishedAs.isPresent() ? dropped(Reason.of(Rule.HELD, "eligible, but the Node is held")) : this;
    }

    Verdict dropped(Reason why) {
        return new Verdict(range, source, nic, markedSecondary, Optional.empty(), why);
    }

    Verdict published(AddressType type, Reason why) {
        return new Verdict(range, source, nic, markedSecondary, Optional.of(type), why);
    }

    /** How the address reaches the instance, which is how far the cloud vouches for it. */
    public enum Source {
        NIC("nic"),
        NAT("nat"),
        ROUTED("routed"),
        FREE_TEXT("free-text"),
        /** The cloud does not know it. The Node declares it, and it lies in {@code declared-cidr}. */
        DECLARED("declared");

        private final String title;

        Source(String title) {
            this.title = title;
        }

        @Override
        public String toString() {
            return title;
        }
    }
}
