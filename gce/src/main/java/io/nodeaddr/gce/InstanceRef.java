package io.nodeaddr.gce;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Identifies an instance within the project. A name alone is unique only within a zone. */
record InstanceRef(String zone, String name) {
    static final String SCHEME = "gce://";

    private static final Pattern PROVIDER_ID = Pattern.compile(
            SCHEME + "[^/]+/(" + Names.ZONE.pattern() + ")/(" + Names.INSTANCE.pattern() + ")(?:\\.[^/]*)?");

    /** As upstream, the project is ignored and the name is cut at its first dot. */
    static Optional<InstanceRef> parse(String providerId) {
        Matcher parts = PROVIDER_ID.matcher(providerId);
        return parts.matches() ? Optional.of(new InstanceRef(parts.group(1), parts.group(2))) : Optional.empty();
    }

    String providerId(String project) {
        return SCHEME + project + "/" + this;
    }

    @Override
    public String toString() {
        return zone + "/" + name;
    }
}
