package io.nodeaddr.core.config;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads {@link Networking}: an error for what cannot be right, a warning for what is probably a mistake. */
final class NetworkingReader {
    private static final Splitter ITEMS = Splitter.onPattern("[,\\s]").omitEmptyStrings();

    private final ConfFile file;
    private final Section section;

    NetworkingReader(ConfFile file) {
        this.file = file;
        this.section = file.section(Networking.SECTION);
        section.warnOfUnknownKeys();
    }

    Networking read(Optional<Setting<List<IpFamily>>> cloudFamilies) {
        Networking settings = new Networking(
                networks("internal-network-name"),
                cidrs("internal-cidr"),
                networks("public-network-name"),
                cidrs("exclude-cidr"),
                sortOrder(),
                families().or(() -> cloudFamilies),
                switchedTo("secondary-addresses", Secondary.KEEP),
                switchedTo("other-networks", OtherNetworks.EXTERNAL),
                types(),
                cidrs("declared-cidr"));
        warnOfContradictions(settings);
        return settings;
    }

    private List<Setting<String>> networks(String key) {
        List<Setting<String>> names = section.names(key);
        for (Setting<String> name : names) {
            String value = name.value();
            if (Cidr.parse(value).isPresent()) {
                file.warn(
                        name.origin(),
                        "%s takes a name, and this is a range. To select by range, use internal-cidr.".formatted(key));
            } else if (value.contains(",") || (value.startsWith("[") && value.endsWith("]"))) {
                file.warn(
                        name.origin(),
                        "%s names one network called %s. To name several, repeat the key on a line for each."
                                .formatted(key, Text.quote(value)));
            }
        }
        return names;
    }

    private List<Setting<Cidr>> cidrs(String key) {
        return section.list(key).stream()
                .flatMap(NetworkingReader::items)
                .map(item -> item.with(
                        Cidr.parse(item.value()).orElseThrow(() -> Section.invalid(key, item, cidrAdvice(item)))))
                .toList();
    }

    private static String cidrAdvice(Setting<String> item) {
        return IpAddress.parse(item.value())
                .map(address -> "Add a prefix length, as in " + Cidr.host(address) + ".")
                .orElse("Use a CIDR such as 10.0.0.0/16 or 2001:db8::/32.");
    }

    /** Upstream skips a bad item of this key, so it is only a warning here. */
    private List<Setting<Cidr>> sortOrder() {
        List<Setting<Cidr>> order = new ArrayList<>();
        section.string("address-sort-order").stream()
                .flatMap(NetworkingReader::items)
                .forEach(item -> Cidr.parse(item.value())
                        .ifPresentOrElse(
                                cidr -> order.add(item.with(cidr)),
                                () -> file.warn(
                                        item.origin(),
                                        "address-sort-order skips %s. %s"
                                                .formatted(Text.quote(item.value()), cidrAdvice(item)))));
        return List.copyOf(order);
    }

    private Optional<Setting<List<IpFamily>>> families() {
        Optional<Setting<List<IpFamily>>> listed = words("ip-families", IpFamily.class);
        Optional<Setting<Boolean>> disabled =
                section.bool("ipv6-support-disabled").filter(Setting::value);
        if (disabled.isPresent() && listed.isPresent() && listed.get().value().contains(IpFamily.IPV6)) {
            file.warn(
                    disabled.get().origin(),
                    "ipv6-support-disabled loses to ip-families, which lists ipv6. Remove one.");
        }
        return listed.or(() -> disabled.map(setting -> setting.with(List.of(IpFamily.IPV4))));
    }

    private Optional<Setting<Set<AddressType>>> types() {
        return words("address-types", AddressType.class).map(types -> {
            if (!types.value().contains(AddressType.INTERNAL_IP)) {
                throw Section.invalid(
                        "address-types",
                        types.with(Text.list(types.value())),
                        "Add InternalIP: pods and kube-proxy need the node's IP address.");
            }
            return types.with(Set.copyOf(types.value()));
        });
    }

    private <E extends Enum<E>> Optional<Setting<List<E>>> words(String key, Class<E> choices) {
        return section.string(key)
                .map(line -> line.with(items(line)
                        .map(word -> Section.choose(key, word, choices))
                        .distinct()
                        .toList()))
                .filter(words -> !words.value().isEmpty());
    }

    private <E extends Enum<E>> Optional<Setting<?>> switchedTo(String key, E choice) {
        return section.choice(key, choice.getDeclaringClass())
                .filter(setting -> setting.value() == choice)
                .map(setting -> setting);
    }

    private void warnOfContradictions(Networking settings) {
        Set<String> publicNames =
                settings.publicNetworks().stream().map(Setting::value).collect(Collectors.toSet());
        for (Setting<String> internal : settings.internalNetworks()) {
            if (publicNames.contains(internal.value())) {
                file.warn(
                        internal.origin(),
                        "%s is also a public-network-name, so it gives no InternalIP. Remove one."
                                .formatted(Text.quote(internal.value())));
            }
        }
        Set<Cidr> excluded = settings.excluded().stream().map(Setting::value).collect(Collectors.toSet());
        for (Setting<Cidr> range : Iterables.concat(settings.internalCidrs(), settings.declared())) {
            rangesAround(range.value())
                    .filter(excluded::contains)
                    .findFirst()
                    .ifPresent(cut -> file.warn(
                            range.origin(),
                            "%s lies wholly in exclude-cidr %s, so it selects nothing. Change one."
                                    .formatted(range.value(), cut)));
        }
        if (settings.internalNetworks().isEmpty() && settings.internalCidrs().isEmpty()) {
            settings.otherNetworksExternal()
                    .ifPresent(
                            setting -> file.warn(
                                    setting.origin(),
                                    "other-networks affects only annotated Nodes. Set internal-network-name or internal-cidr."));
        }
    }

    /** From the widest to the range itself. There are at most 129, however many ranges the file has. */
    private static Stream<Cidr> rangesAround(Cidr range) {
        return IntStream.rangeClosed(0, range.prefixLength()).mapToObj(length -> new Cidr(range.network(), length));
    }

    private static Stream<Setting<String>> items(Setting<String> line) {
        return ITEMS.splitToStream(line.value()).map(line::with);
    }

    private enum Secondary {
        DROP,
        KEEP;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private enum OtherNetworks {
        DROP,
        EXTERNAL;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
