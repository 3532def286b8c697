package io.nodeaddr.cloud;

import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Networking;
import io.nodeaddr.core.model.CloudTraits;
import io.nodeaddr.core.model.GuestReport;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Setting;
import io.nodeaddr.core.policy.AddressPolicy;
import io.nodeaddr.core.policy.Selectors;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One cloud's settings, checked as far as that is possible offline. */
public interface CloudConfig {
    /** The IP families, in order, that the cloud's own keys or defaults ask for. {@code ip-families} overrides them. */
    Optional<Setting<List<IpFamily>>> families();

    /** The cloud's own keys that select addresses. */
    default Selectors selectors() {
        return Selectors.DEFAULT;
    }

    default CloudTraits traits() {
        return CloudTraits.DEFAULT;
    }

    /** False if every instance is a {@link GuestReport}. */
    default boolean provesAddresses() {
        return true;
    }

    /** Whether instances have tags, labels or metadata for {@code --serving-cert-name-tag} to name. */
    default boolean hasTags() {
        return true;
    }

    /** For this cloud, with the {@code [Networking]} of this file. */
    default AddressPolicy policy(ConfFile file) {
        return new AddressPolicy(Networking.read(file, families()), selectors(), traits(), Map.of());
    }

    /**
     * Builds the client. This makes no call, so it succeeds during an outage.
     *
     * @param nameTag the key of the tag to report as {@link Instance.Names#tagged}, or empty
     */
    Cloud connect(CloudCalls calls, String nameTag);
}
