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
record NodeName(String whole) {
    /** Compute Engine's own names: {@code NAME.ZONE.c.PROJECT.internal}, or the same without the zone. */
    private static final Pattern INTERNAL = Pattern.compile("[^.]+\\.(?:(" + Names.ZONE + ")\\.)?c\\.(.+)\\.internal");

    /** The zone that the name states. */
    Optional<String> zone() {
        return internal().map(name -> name.group(1));
    }

    /** What an instance with this first label is to the Node: its own, a guess, or another's. */
    Lookup judge(Listed namesake, Lookup asRead) {
        String hostname = nullToEmpty(namesake.instance().getHostname());
        if (asRead instanceof Lookup.Found found
                && found.instance().names().proven().stream().anyMatch(whole::equalsIgnoreCase)) {
            return found;
        }
        if (zone().filter(zone -> !zone.equals(namesake.ref().zone())).isPresent()) {
            return another(namesake, "places it in zone " + zone().orElseThrow());
        }
        if (!(asRead instanceof Lookup.Found found)) {
            return asRead;
        }
        if (internal().isPresent()) {
            return another(
                    namesake,
                    "places it in project "
                            + Text.quote(internal().orElseThrow().group(2)));
        }
        return hostname.isEmpty() || domainOf(hostname).equalsIgnoreCase(domainOf(whole))
                ? new Lookup.Found(found.instance(), Lookup.Match.FIRST_LABEL)
                : another(namesake, "has another domain than the instance's hostname " + Text.quote(hostname));
    }

    private Optional<Matcher> internal() {
        return Optional.of(INTERNAL.matcher(whole)).filter(Matcher::matches);
    }

    private static Lookup another(Listed namesake, String why) {
        return new Lookup.Missing("instance %s shares only a first label with the Node, whose name %s"
                .formatted(Text.printable(namesake.ref().toString()), why));
    }
}
