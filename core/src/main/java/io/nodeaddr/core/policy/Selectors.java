package io.nodeaddr.core.policy;

import io.nodeaddr.core.model.AddressType;
import java.util.List;
import java.util.stream.Stream;

/** What a cloud's own keys select. The selectors of {@code [Networking]} replace the matchers for InternalIPs. */
public record Selectors(Selector internal, Selector external) {
    /** For a cloud that has no such keys. */
    public static final Selectors DEFAULT =
            new Selectors(new Selector(List.of(AddressMatcher.ANY), List.of()), new Selector(List.of(), List.of()));

    Selectors replacedBy(AddressMatcher.NetworksAndRanges wanted) {
        return wanted.equals(AddressMatcher.ANY)
                ? this
                : new Selectors(new Selector(List.of(wanted), internal.excluded()), external);
    }

    Selector of(AddressType type) {
        return type == AddressType.INTERNAL_IP ? internal : external;
    }

    boolean hasExclusions() {
        return !internal.excluded().isEmpty() || !external.excluded().isEmpty();
    }

    Stream<AddressMatcher> matchers() {
        return Stream.concat(internal.matchers().stream(), external.matchers().stream());
    }
}
