package io.nodeaddr.core.cert;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.policy.Decision;
import io.nodeaddr.core.policy.Rule;
import io.nodeaddr.core.policy.Verdict;
import java.util.Comparator;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The names by which the cloud vouches for an instance. */
final class InstanceNames {
    /** The dots of pool-v1.30.2-abcde are a version's. They end no label, and pool-v1 is the whole pool. */
    private static final Pattern WITHOUT_DOMAIN = Pattern.compile("[^.]*[0-9]\\.[0-9]+\\b.*|.*\\.[0-9][^.]*");

    private InstanceNames() {}

    /** Those that a DNS SAN and the Node itself may have. */
    static SortedSet<String> inDns(Instance instance, List<String> suffixes) {
        SortedSet<String> names = new TreeSet<>();
        for (String proven : instance.names().proven()) {
            String name = Ascii.toLowerCase(proven);
            String label = WITHOUT_DOMAIN.matcher(name).matches() ? name : Text.firstLabel(name);
            if (instance.isFromHostsFile() && !label.equals(name)) {
                names.add(name); // its first label may stand on another host's line
            } else if (!label.isEmpty()) {
                names.addAll(List.of(name, label));
                suffixes.forEach(suffix -> names.add(label + "." + suffix));
            }
        }
        names.add(CharMatcher.is('.')
                .trimTrailingFrom(Ascii.toLowerCase(instance.names().tagged().strip())));
        names.remove("");
        return names;
    }

    /** The primary addresses, after which a Node may be named. Those that a guest reports prove nothing. */
    static List<String> addresses(Decision.Publish decision) {
        if (decision.instance().guestReport().isPresent()) {
            return List.of();
        }
        Comparator<Verdict> primaryFirst = Comparator.comparing(
                        (Verdict each) -> each.publishedAs().isEmpty())
                .thenComparing(each -> each.reason().rule() == Rule.KEPT)
                .thenComparing(each -> each.range().network());
        return decision.verdicts().stream()
                .filter(each -> each.source() == Verdict.Source.NIC && !each.markedSecondary())
                .filter(each -> each.reason().rule().number() > 1) // rule 1 has those that are never a Node's
                .sorted(primaryFirst)
                .collect(Collectors.toMap(
                        each -> List.of(each.nic(), each.range().family()), Verdict::address, (first, later) -> first))
                .values()
                .stream()
                .sorted()
                .toList();
    }
}
