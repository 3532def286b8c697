package io.nodeaddr.core.cloud;

import io.nodeaddr.core.conf.Setting;
import io.nodeaddr.core.net.IpFamily;
import java.util.List;
import java.util.Optional;

/** One cloud's settings, checked as far as that is possible offline. */
public interface CloudConfig {
    /** The IP families, in order, that the cloud's own keys or defaults ask for. {@code ip-families} overrides them. */
    Optional<Setting<List<IpFamily>>> families();

    /** The cloud's own keys that select addresses. */
    default Steps steps() {
        return Steps.NONE;
    }

    default CloudTraits traits() {
        return CloudTraits.DEFAULT;
    }

    /** False if every instance is a {@link GuestReport}. */
    default boolean provesAddresses() {
        return true;
    }

    /** Builds the client. This makes no call, so it succeeds during an outage. */
    Cloud connect(CloudCalls calls);

    /** For a cloud whose instances have tags, labels or metadata. */
    interface WithTags extends CloudConfig {
        /** Builds a client that reports the tag of this key as {@link Instance.Names#tagged}, or none if it is empty. */
        Cloud connect(CloudCalls calls, String nameTag);

        @Override
        default Cloud connect(CloudCalls calls) {
            return connect(calls, "");
        }
    }
}
