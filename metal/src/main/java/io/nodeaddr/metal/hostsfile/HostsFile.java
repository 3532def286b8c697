package io.nodeaddr.metal.hostsfile;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Multimaps;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.HostsFileReport;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Network;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.Origin;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The lines of a hosts file, indexed. A Node's instance is the lines that carry its name. A name or an address that also
 * stands on another line is shared, as the API server's are, and so is no Node's own.
 */
final class HostsFile {
    private static final int MOST_LINES_OF_A_NODE = 64;

    private final String file;
    private final ImmutableListMultimap<IpAddress, HostsLine> byAddress;
    private final ImmutableListMultimap<String, HostsLine> byName;

    HostsFile(String file, List<HostsLine> lines) {
        this.file = file;
        this.byAddress = Multimaps.index(lines, HostsLine::address);
        ImmutableListMultimap.Builder<String, HostsLine> names = ImmutableListMultimap.builder();
        lines.forEach(line -> line.names().forEach(name -> names.put(name, line)));
        this.byName = names.build();
    }

    int size() {
        return byAddress.size();
    }

    Lookup lookUp(String nodeName) {
        String name = Ascii.toLowerCase(nodeName);
        List<HostsLine> lines = byName.get(name);
        if (lines.isEmpty()) {
            return new Lookup.Unlisted(
                    "No line of %s has the name %s, loopback lines aside. Add a line with the Node's address and that name."
                            .formatted(Origin.of(file), Text.quote(name)));
        }
        if (lines.size() > MOST_LINES_OF_A_NODE) {
            return new Lookup.Unlisted(
                    "%d lines of %s have the name %s, and a Node may have %d. Give the Node a name that no other host has."
                            .formatted(lines.size(), Origin.of(file), Text.quote(name), MOST_LINES_OF_A_NODE));
        }
        return new Lookup.Found(instance(name, lines), Lookup.Match.NAME);
    }

    private Instance instance(String name, List<HostsLine> lines) {
        Set<Integer> own = lines.stream().map(HostsLine::number).collect(Collectors.toSet());
        Predicate<HostsLine> isOthers = line -> !own.contains(line.number());
        Map<IpAddress, String> shared = new HashMap<>();
        for (HostsLine line : lines) {
            byAddress.get(line.address()).stream()
                    .filter(isOthers)
                    .findFirst()
                    .ifPresent(other -> shared.put(
                            line.address(),
                            "also stands on %s, without the name %s"
                                    .formatted(new Origin(file, other.number()), name)));
        }
        List<String> names = lines.stream()
                .flatMap(line -> line.names().stream())
                .distinct()
                .filter(each -> byName.get(each).stream().noneMatch(isOthers))
                .toList();
        return new Instance(
                name,
                "",
                lines.stream().map(HostsFile::nic).toList(),
                false,
                List.of(),
                new Instance.Names(List.of(), names),
                Instance.Placement.NONE,
                Instance.Membership.ACCEPTED,
                Optional.of(new HostsFileReport(shared)));
    }

    private static Nic nic(HostsLine line) {
        return new Nic(
                "line " + line.number(),
                line.number(),
                Network.named(),
                Nic.Kind.PLAIN,
                true,
                List.of(new Nic.Address(line.address(), Nic.Mark.UNMARKED, List.of())),
                List.of());
    }
}
