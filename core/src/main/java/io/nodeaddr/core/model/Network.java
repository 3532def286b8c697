package io.nodeaddr.core.model;

import java.util.List;

/**
 * What a NIC is attached to.
 *
 * @param title the name to show to people
 * @param names every text that selects it: names, IDs and URLs, of the subnet and of the network around it
 * @param ignoresCase whether the cloud takes names that differ only in case for the same
 */
public record Network(String title, List<String> names, boolean ignoresCase) {
    public Network {
        names = names.stream().filter(name -> !name.isEmpty()).distinct().toList();
    }

    public Network(String title, List<String> names) {
        this(title, names, false);
    }

    /** A network that is shown by the first of its names that is not empty. */
    public static Network named(String... names) {
        List<String> all = List.of(names);
        return new Network(
                all.stream().filter(name -> !name.isEmpty()).findFirst().orElse(""), all);
    }

    public boolean isCalled(String name) {
        return ignoresCase ? names.stream().anyMatch(name::equalsIgnoreCase) : names.contains(name);
    }
}
