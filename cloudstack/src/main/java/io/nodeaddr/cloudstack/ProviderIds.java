package io.nodeaddr.cloudstack;

import io.nodeaddr.cloud.lookup.Uuids;
import java.util.Optional;
import java.util.regex.Pattern;

/** The forms of providerID that name a VM. */
final class ProviderIds {
    static final String SCHEME = "external-cloudstack://";
    static final String CLUSTER_API_SCHEME = "cloudstack://";
    static final String FORMS = SCHEME + "UUID, " + CLUSTER_API_SCHEME + "/UUID or the VM's UUID alone";

    private static final Pattern PREFIX = Pattern.compile("^(%s|%s)/?".formatted(SCHEME, CLUSTER_API_SCHEME));

    private ProviderIds() {}

    /** Empty unless it holds a UUID, since the server would take a number for a row of its database. */
    static Optional<String> vmId(String providerId) {
        return Uuids.parse(PREFIX.matcher(providerId).replaceFirst(""));
    }
}
