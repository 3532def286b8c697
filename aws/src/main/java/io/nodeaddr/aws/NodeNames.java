package io.nodeaddr.aws;

import com.google.common.base.Splitter;
import io.nodeaddr.core.Text;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.regions.Region;

/** What a Node's name says about its region. Addresses repeat in every region, and the first labels of names with them. */
final class NodeNames {
    private static final Pattern EC2_DOMAIN = Pattern.compile("\\.([^.]+)\\.compute\\.internal$");

    private NodeNames() {}

    /** Why no instance in this region may be taken by the name's first label, if that is so. */
    static Optional<String> whyElsewhere(String name, String region) {
        List<String> named = regionsIn(name.toLowerCase(Locale.ROOT));
        return named.isEmpty() || named.stream().anyMatch(region::equalsIgnoreCase)
                ? Optional.empty()
                : Optional.of("the name %s places the Node in %s, so no instance in %s is taken by its first label"
                        .formatted(Text.quote(name), Text.printable(named.get(0)), region));
    }

    /** Any domain but EC2's own names a region only by a label that is one, or is one of its zones. */
    private static List<String> regionsIn(String name) {
        Matcher own = EC2_DOMAIN.matcher(name);
        if (own.find()) {
            return List.of(own.group(1));
        } else if (name.endsWith(".ec2.internal")) {
            return List.of(Region.US_EAST_1.id());
        }
        return Splitter.on('.')
                .splitToStream(name)
                .skip(1)
                .flatMap(label -> Regions.ofZone(label).stream())
                .filter(id ->
                        Region.regions().stream().anyMatch(known -> known.id().equals(id)))
                .toList();
    }
}
