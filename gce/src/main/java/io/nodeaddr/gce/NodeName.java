package io.nodeaddr.gce;

import static com.google.common.base.Strings.nullToEmpty;
import static io.nodeaddr.cloud.lookup.Candidates.domainOf;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.gce.ComputeApi.Listed;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The name of a Node that has no providerID. Its first label finds an instance, and its domain must agree. */
record NodeName(String name) {
    /** Compute Engine's own names: {@code NAME.ZONE.c.PROJECT.internal}, or the same without the zone. */
    private static final Pattern INTERNAL = Pattern.compile("[^.]+\\.(?:(" + Names.ZONE + ")\\.)?c\\.(.+)\\.internal");

    /** The zone that the name states. */
    Optional<String> zone() {
        return internal().map(parts -> parts.group(1));
    }

    /** Decides whether an instance with this first label is the Node's, is only a guess, or belongs elsewhere. */
    Lookup match(Listed candidate, Lookup asRead) {
        String hostname = nullToEmpty(candidate.instance().getHostname());
        if (asRead instanceof Lookup.Found found
                && found.instance().names().proven().stream().anyMatch(name::equalsIgnoreCase)) {
            return found;
        }
        if (zone().filter(zone -> !zone.equals(candidate.ref().zone())).isPresent()) {
            return notTheNodes(candidate, "places it in zone " + zone().orElseThrow());
        }
        if (!(asRead instanceof Lookup.Found found)) {
            return asRead;
        }
        if (internal().isPresent()) {
            return notTheNodes(
                    candidate,
                    "places it in project "
                            + Text.quote(internal().orElseThrow().group(2)));
        }
        return hostname.isEmpty() || domainOf(hostname).equalsIgnoreCase(domainOf(name))
                ? new Lookup.Found(found.instance(), Lookup.Match.FIRST_LABEL)
                : notTheNodes(candidate, "has another domain than the instance's hostname " + Text.quote(hostname));
    }

    private Optional<Matcher> internal() {
        return Optional.of(INTERNAL.matcher(name)).filter(Matcher::matches);
    }

    private static Lookup notTheNodes(Listed candidate, String why) {
        return new Lookup.Missing("instance %s shares only a first label with the Node, whose name %s"
                .formatted(Text.printable(candidate.ref().toString()), why));
    }
}
