package io.nodeaddr.openstack;

import io.nodeaddr.cloud.lookup.Uuids;
import io.nodeaddr.core.Text;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads and writes providerIDs as upstream does.
 *
 * @param regional whether those that are written name the region
 */
record ProviderIds(String region, boolean regional) {
    static final String SCHEME = "openstack://";
    private static final Pattern FORM = Pattern.compile("(?:" + SCHEME + ")?([^/]*)/(" + Uuids.FORM + ")");

    String of(String serverId) {
        return SCHEME + (regional ? region : "") + "/" + serverId;
    }

    /** Empty if the providerID is malformed, or of another region. */
    Optional<String> serverId(String providerId) {
        Matcher parts = FORM.matcher(providerId);
        return parts.matches() && (parts.group(1).isEmpty() || parts.group(1).equals(region))
                ? Optional.of(parts.group(2).toLowerCase(Locale.ROOT))
                : Optional.empty();
    }

    /** Why {@link #serverId} is empty. */
    String whyInvalid(String providerId) {
        Matcher parts = FORM.matcher(providerId);
        if (!parts.matches()) {
            return "providerID %s is not of the form openstack:///UUID or openstack://REGION/UUID"
                    .formatted(Text.quote(providerId));
        }
        return "providerID %s is in region %s, but cloud.conf names %s"
                .formatted(
                        Text.quote(providerId),
                        Text.quote(parts.group(1)),
                        region.isEmpty() ? "no region" : Text.quote(region));
    }
}
