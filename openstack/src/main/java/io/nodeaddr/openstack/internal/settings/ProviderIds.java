package io.nodeaddr.openstack.internal.settings;

import io.nodeaddr.core.text.Text;
import io.nodeaddr.internal.kit.Uuids;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads and writes providerIDs as upstream does.
 *
 * @param regional whether those that are written name the region
 */
public record ProviderIds(String region, boolean regional) {
    public static final String SCHEME = "openstack://";
    private static final Pattern FORM = Pattern.compile("(?:" + SCHEME + ")?([^/]*)/(" + Uuids.FORM + ")");

    public String of(String serverId) {
        return SCHEME + (regional ? region : "") + "/" + serverId;
    }

    /** Empty if the providerID is malformed, or of another region. */
    public Optional<String> serverId(String providerId) {
        Matcher parts = FORM.matcher(providerId);
        return parts.matches() && (parts.group(1).isEmpty() || parts.group(1).equals(region))
                ? Optional.of(parts.group(2).toLowerCase(Locale.ROOT))
                : Optional.empty();
    }

    /** Why {@link #serverId} is empty. */
    public String faultOf(String providerId) {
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
