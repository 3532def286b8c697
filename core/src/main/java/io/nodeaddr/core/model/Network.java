package io.nodeaddr.core.model;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What a NIC is attached to.
 *
 * @param title the name to show to people
 * @param names every text that selects it: names, IDs and URLs, of the subnet and of the network around it
 *
 */
public record Network(String title, List<String> names, Matching matching) {
    public Network {
        names = names.stream().filter(name -> !name.isEmpty()).distinct().toList();
    }

    public Network(String title, List<String> names) {
        this(title, names, Matching.EXACT);
    }

    /** A network that is shown by the first of its names that is not empty. */
    public static Network named(String... names) {
        List<String> all = List.of(names);
        return new Network(
                all.stream().filter(name -> !name.isEmpty()).findFirst().orElse(""), all);
    }

    public boolean isCalled(String name) {
        return switch (matching) {
            case EXACT -> names.contains(name);
            case IGNORING_CASE -> names.stream().anyMatch(name::equalsIgnoreCase);
            case WILDCARDS -> names.stream().anyMatch(wildcards(name).asMatchPredicate());
        };
    }

    private static Pattern wildcards(String name) {
        return Pattern.compile(Splitter.onPattern("\\*+")
                .splitToStream(name)
                .map(Pattern::quote)
                .collect(Collectors.joining(".*")));
    }

    /** How a setting is compared with the names. */
    public enum Matching {
        EXACT,
        IGNORING_CASE,
        /** A {@code *} in the setting stands for any text. */
        WILDCARDS
    }
}
