package io.nodeaddr.controller.node;

import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import org.jspecify.annotations.Nullable;

/**
 * The cloud's answer for one Node.
 *
 * @param generation numbers the look-ups in the order in which they were started
 */
public record Answer(long generation, NodeIdentity askedAs, Lookup lookup) {
    /** Whether it still applies to the Node. It does after the Node gets the providerID of the instance that was found. */
    boolean fits(NodeIdentity now) {
        if (!now.hasProviderId()) {
            return now.equals(askedAs) || now.isFoundLike(askedAs);
        }
        return now.providerId().equals(askedAs.providerId())
                || (lookup instanceof Lookup.Found found
                        && found.instance().providerId().equals(now.providerId()));
    }

    boolean agreesWith(@Nullable Lookup other) {
        return (lookup instanceof Lookup.Found found && other instanceof Lookup.Found otherFound)
                ? found.instance().equals(otherFound.instance())
                : lookup.equals(other);
    }

    /** How an answer compares with what is known of its Node. Only a fresh one is stored. */
    enum Freshness {
        FRESH,
        /** A later look-up has been answered already. */
        STALE,
        /** It may be about another instance, or older than what is known. */
        UNCERTAIN
    }
}
