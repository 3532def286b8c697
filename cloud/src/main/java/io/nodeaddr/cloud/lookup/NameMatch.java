package io.nodeaddr.cloud.lookup;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Lookup.Match;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/**
 * What names say about a Node that has no providerID: the whole name decides, and else its first label.
 *
 * @param instances those that fit best: none, one, or several that the name cannot tell apart
 */
public record NameMatch<T>(List<T> instances, Match match) {
    /** Chooses among the instances whose name has the first label of the Node's. */
    public static <T> NameMatch<T> of(String nodeName, Collection<T> sharingLabel, Function<T, String> nameOf) {
        List<T> exact = sharingLabel.stream()
                .filter(instance -> nameOf.apply(instance).equalsIgnoreCase(nodeName))
                .toList();
        return exact.isEmpty()
                ? new NameMatch<>(List.copyOf(sharingLabel), Match.FIRST_LABEL)
                : new NameMatch<>(exact, Match.NAME);
    }

    public static String labelOf(String name) {
        return Text.firstLabel(name).toLowerCase(Locale.ROOT);
    }

    /** What follows the first label, with its dot. */
    public static String domainOf(String name) {
        return name.substring(Text.firstLabel(name).length());
    }

    /** Whether one instance has the very name, so that nothing else need be tried. */
    public boolean isSettled() {
        return match == Match.NAME && instances.size() == 1;
    }
}
