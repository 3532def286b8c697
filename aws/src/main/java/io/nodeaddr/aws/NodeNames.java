package io.nodeaddr.aws;

import com.google.common.base.Splitter;
import io.nodeaddr.core.Text;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.regions.Region;

/** What a Node's name says about its region. First labels such as ip-10-0-0-1 repeat in every region. */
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

    /** In a domain other than EC2's own, only a label that is a known region or zone counts. */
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
