package io.nodeaddr.cloudstack.internal.settings;

import io.nodeaddr.internal.kit.Uuids;
import java.util.Optional;
import java.util.regex.Pattern;

/** The forms of providerID that name a VM. */
public final class ProviderIds {
    public static final String SCHEME = "external-cloudstack://";
    public static final String CLUSTER_API_SCHEME = "cloudstack://";
    public static final String FORMS = SCHEME + "UUID, " + CLUSTER_API_SCHEME + "/UUID or the VM's UUID alone";

    private static final Pattern PREFIX = Pattern.compile("^(%s|%s)/?".formatted(SCHEME, CLUSTER_API_SCHEME));

    private ProviderIds() {}

    /** Empty unless it holds a UUID, since the server would take a number for a row of its database. */
    public static Optional<String> vmId(String providerId) {
        return Uuids.parse(PREFIX.matcher(providerId).replaceFirst(""));
    }
}
