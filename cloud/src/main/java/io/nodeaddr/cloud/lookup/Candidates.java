package io.nodeaddr.cloud.lookup;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Lookup.Match;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The instances that fit a Node best: none, one, or several that nothing tells apart. */
public record Candidates<T>(List<T> instances, Match match) {
    /**
     * The rule for a Node without a providerID: a unique name decides, then the systemUUID, then the name's first
     * label. A supplier may make a call, so it is asked only if it is needed.
     */
    public static <T> Candidates<T> best(List<T> byName, Supplier<List<T>> bySystemUuid, Supplier<List<T>> byLabel) {
        List<T> byUuid = byName.size() == 1 ? List.of() : bySystemUuid.get();
        if (!byUuid.isEmpty()) {
            return new Candidates<>(byUuid, Match.SYSTEM_UUID);
        }
        return byName.isEmpty()
                ? new Candidates<>(byLabel.get(), Match.FIRST_LABEL)
                : new Candidates<>(byName, Match.NAME);
    }

    /** Applies {@link #best} to the instances whose name has the same first label as the Node's. */
    public static <T> Candidates<T> among(
            List<T> sameLabel, Predicate<T> hasNodesName, Supplier<List<T>> bySystemUuid) {
        return best(sameLabel.stream().filter(hasNodesName).toList(), bySystemUuid, () -> sameLabel);
    }

    public static String labelOf(String name) {
        return Text.firstLabel(name).toLowerCase(Locale.ROOT);
    }

    /** What follows the first label, with its dot. */
    public static String domainOf(String name) {
        return name.substring(Text.firstLabel(name).length());
    }

    /** Empty unless exactly one instance fits. */
    public Optional<T> only() {
        return instances.size() == 1 ? Optional.of(instances.get(0)) : Optional.empty();
    }

    /** The answer where {@link #only} is empty. */
    public Lookup missingOrAmbiguous(Supplier<String> whyMissing, Function<T, String> idOf) {
        return instances.isEmpty()
                ? new Lookup.Missing(whyMissing.get())
                : new Lookup.Ambiguous(instances.stream().map(idOf).toList());
    }
}
