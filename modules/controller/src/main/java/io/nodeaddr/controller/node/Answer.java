package io.nodeaddr.controller.node;

import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import org.jspecify.annotations.Nullable;

/**
 * What the cloud said.
 *
 * @param ticket numbers the questions in the order in which they were asked
 */
public record Answer(long ticket, NodeIdentity askedAs, Lookup lookup) {
    /** An answer stays good when the Node is given the providerID of the very instance that it found. */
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

    /** What becomes of an answer that is offered to its Node. */
    public enum Fate {
        KEPT,
        /** A later question has been answered already. */
        OUTDATED,
        /** It may be about another instance, or older than what is known. */
        DOUBTFUL
    }
}
