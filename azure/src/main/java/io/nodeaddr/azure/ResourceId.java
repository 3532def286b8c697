package io.nodeaddr.azure;

import static com.google.common.base.Strings.nullToEmpty;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.core.Text;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A resource's ID. It is in lower case, because Azure spells one ID in several ways.
 *
 * @param names its own, after those of its parents: a uniform scale set, the VM's number, and so on
 */
record ResourceId(String subscription, String group, List<String> names) {
    static final String SCHEME = "azure://";

    static final String PROVIDER_ID_FORMS = SCHEME
            + "/subscriptions/ID/resourceGroups/GROUP/providers/Microsoft.Compute/ and then virtualMachines/NAME or virtualMachineScaleSets/SET/virtualMachines/NUMBER";

    /** What Azure allows in the name of a group or resource. No such text changes the meaning of a URL's path. */
    static final Pattern NAME = Pattern.compile("[-\\p{L}\\p{N}._()]{0,127}[-\\p{L}\\p{N}_()]");

    private static final Pattern ID = Pattern.compile(
            "(?i)/subscriptions/(?<subscription>[^/]+)/resourceGroups/(?<group>[^/]+)/providers/[^/]+(?<path>(?:/[^/]+/[^/]+){1,5})");
    private static final Pattern PROVIDER_ID = Pattern.compile(
            "(?i)%1$s/subscriptions/(?<subscription>%2$s)/resourceGroups/(?<group>%2$s)/providers/Microsoft\\.Compute/"
                            .formatted(SCHEME, NAME)
                    + "(?:virtualMachines/(?<vm>%1$s)|virtualMachineScaleSets/(?<set>%1$s)/virtualMachines/(?:\\k<set>_)?(?<number>[0-9]+))"
                            .formatted(NAME));

    ResourceId {
        subscription = subscription.toLowerCase(Locale.ROOT).intern();
        group = group.toLowerCase(Locale.ROOT).intern();
        names = List.copyOf(Lists.transform(names, name -> name.toLowerCase(Locale.ROOT)));
    }

    /** Reads an ID from a reply. Throws {@link CloudException} if it is none. */
    static ResourceId of(@Nullable String id) {
        Matcher parts = ID.matcher(nullToEmpty(id));
        if (!parts.matches()) {
            throw new CloudException(
                    Kind.MALFORMED,
                    "Resource Manager gave %s as a resource ID.".formatted(Text.quote(nullToEmpty(id))));
        }
        List<String> typesAndNames = Splitter.on('/').omitEmptyStrings().splitToList(parts.group("path"));
        return new ResourceId(
                parts.group("subscription"),
                parts.group("group"),
                Lists.transform(Lists.partition(typesAndNames, 2), pair -> pair.get(1)));
    }

    /** Empty unless it names a VM. */
    static Optional<ResourceId> ofProviderId(String providerId) {
        return Optional.of(PROVIDER_ID.matcher(providerId))
                .filter(Matcher::matches)
                .map(id -> new ResourceId(
                        id.group("subscription"),
                        id.group("group"),
                        id.group("vm") == null
                                ? List.of(id.group("set"), id.group("number"))
                                : List.of(id.group("vm"))));
    }

    /** As upstream writes it: a VM's ID, with the group alone in lower case. */
    static String providerIdOf(String id) {
        Matcher parts = ID.matcher(id);
        return !parts.matches()
                ? SCHEME + id
                : SCHEME + id.substring(0, parts.start("group")) + of(id).group() + id.substring(parts.end("group"));
    }

    ListScope scope() {
        return new ListScope(subscription, group, names.size() > 1 ? names.get(0) : "");
    }

    String name() {
        return name(names.size() - 1);
    }

    String name(int index) {
        return names.get(index);
    }

    @Override
    public String toString() {
        return group + "/" + String.join("/", names);
    }
}
