package io.nodeaddr.core.model;

import com.google.common.collect.Maps;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * What a Node says about its instance. The node wrote all of it, so it is untrusted text.
 *
 * @param providerId empty if the Node has none yet
 * @param systemUuid empty if unknown
 * @param labels for a cloud that takes from them where to look
 */
public record NodeIdentity(String name, String providerId, String systemUuid, Map<String, String> labels) {
    /** What CloudStack's CCM gave every Node alike before v1.2.0. A providerID cannot be changed, so they still have it. */
    public static final String SHARED_PROVIDER_ID = "external-cloudstack";

    private static final Pattern STANDARD_LABEL = Pattern.compile("([^/]*\\.)?(kubernetes|k8s|nodeaddr)\\.io/.*");

    public NodeIdentity {
        labels = Map.copyOf(labels);
    }

    public NodeIdentity(String name, String providerId, String systemUuid) {
        this(name, providerId, systemUuid, Map.of());
    }

    public boolean hasProviderId() {
        return !providerId.isEmpty();
    }

    /** Whether it has a providerID that says which instance it is on. Any other Node is matched by what it is called. */
    public boolean namesInstance() {
        return hasProviderId() && !providerId.equals(SHARED_PROVIDER_ID);
    }

    /** Whether a cloud finds the same for both. No label of Kubernetes or nodeaddr tells it where to look. */
    public boolean isFoundLike(NodeIdentity other) {
        return withoutStandardLabels().equals(other.withoutStandardLabels());
    }

    private NodeIdentity withoutStandardLabels() {
        return new NodeIdentity(
                name,
                providerId,
                systemUuid,
                Maps.filterKeys(labels, key -> !STANDARD_LABEL.matcher(key).matches()));
    }
}
