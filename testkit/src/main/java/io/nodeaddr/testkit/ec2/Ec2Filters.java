package io.nodeaddr.testkit.ec2;

import io.nodeaddr.core.Text;
import io.nodeaddr.testkit.Request;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A request's filters. All must hold, each by any of its values, and {@code *} and {@code ?} are wildcards. */
public final class Ec2Filters {
    private static final Pattern LITERAL = Pattern.compile("[^*?\\\\]*");
    private static final Pattern LABEL_THEN_ANYTHING = Pattern.compile("[^*?\\\\.]*\\.\\*");
    private static final Pattern GLOB_PART = Pattern.compile("(?s)\\\\?(.)");

    private final Map<String, List<String>> filters = new HashMap<>();

    public Ec2Filters(Request request) {
        for (int number = 1; !request.first("Filter." + number + ".Name").isEmpty(); number++) {
            filters.put(request.first("Filter." + number + ".Name"), numbered(request, "Filter." + number + ".Value"));
        }
    }

    /** The values of {@code NAME.1}, {@code NAME.2} and so on. */
    public static List<String> numbered(Request request, String name) {
        return IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> request.all(name + "." + number))
                .takeWhile(values -> !values.isEmpty())
                .map(values -> values.get(0))
                .toList();
    }

    public int valueCount() {
        return filters.values().stream().mapToInt(List::size).sum();
    }

    /** Empty if a filter is not among the facets. */
    public <T> Optional<Predicate<T>> over(Map<String, Function<T, String>> facets) {
        Predicate<T> all = resource -> true;
        for (Map.Entry<String, List<String>> filter : filters.entrySet()) {
            Function<T, String> facet = facets.get(filter.getKey());
            if (facet == null) {
                return Optional.empty();
            }
            Predicate<String> matches = anyOf(filter.getValue());
            all = all.and(resource -> matches.test(facet.apply(resource)));
        }
        return Optional.of(all);
    }

    /** The two common forms go by hash, so that a large fleet does not cost a match for each value and machine. */
    private static Predicate<String> anyOf(List<String> values) {
        Set<String> literals = new HashSet<>();
        Set<String> labels = new HashSet<>();
        List<Pattern> globs = new ArrayList<>();
        for (String value : values) {
            if (LITERAL.matcher(value).matches()) {
                literals.add(value);
            } else if (LABEL_THEN_ANYTHING.matcher(value).matches()) {
                labels.add(Text.firstLabel(value));
            } else {
                globs.add(glob(value));
            }
        }
        return text -> literals.contains(text)
                || (text.contains(".") && labels.contains(Text.firstLabel(text)))
                || (!globs.isEmpty()
                        && globs.stream().anyMatch(glob -> glob.matcher(text).matches()));
    }

    private static Pattern glob(String value) {
        return Pattern.compile(GLOB_PART
                .matcher(value)
                .results()
                .map(part -> switch (part.group()) {
                    case "*" -> ".*";
                    case "?" -> ".";
                    default -> Pattern.quote(part.group(1));
                })
                .collect(Collectors.joining()));
    }
}
