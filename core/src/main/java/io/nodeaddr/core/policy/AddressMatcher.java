package io.nodeaddr.core.policy;

import com.google.common.base.Splitter;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.config.Networking;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One step of a {@link Selector}. */
public sealed interface AddressMatcher {
    NetworksAndRanges ANY = new NetworksAndRanges(List.of(), List.of());

    boolean matches(Nic nic, IpAddress ip);

    /** Why an address matches. Empty if no setting names it. */
    Optional<Reason> why(Nic nic, IpAddress ip);

    Reason whyNot(Nic nic, IpAddress ip);

    /** Where it is written. */
    Optional<Origin> origin();

    record InRange(Setting<Cidr> range) implements AddressMatcher {
        @Override
        public boolean matches(Nic nic, IpAddress ip) {
            return range.value().contains(ip);
        }

        @Override
        public Optional<Reason> why(Nic nic, IpAddress ip) {
            return Optional.of(Reason.of(Rule.RANKED_FIRST, "in " + range.value(), range.origin()));
        }

        @Override
        public Reason whyNot(Nic nic, IpAddress ip) {
            return Reason.of(Rule.OUTSIDE_CIDR, "not in " + range.value(), range.origin());
        }

        @Override
        public Optional<Origin> origin() {
            return Optional.of(range.origin());
        }
    }

    /** The name matches in any case, as in the CCM. */
    record OnNetwork(Setting<String> name) implements AddressMatcher {
        @Override
        public boolean matches(Nic nic, IpAddress ip) {
            return matches(nic);
        }

        boolean matches(Nic nic) {
            return nic.network().names().stream().anyMatch(name.value()::equalsIgnoreCase);
        }

        @Override
        public Optional<Reason> why(Nic nic, IpAddress ip) {
            return Optional.of(Reason.of(Rule.RANKED_FIRST, "on network " + Text.quote(name.value()), name.origin()));
        }

        @Override
        public Reason whyNot(Nic nic, IpAddress ip) {
            return Reason.of(Rule.OTHER_NETWORK, "not on network " + Text.quote(name.value()), name.origin());
        }

        @Override
        public Optional<Origin> origin() {
            return Optional.of(name.origin());
        }
    }

    /** The selectors of {@code [Networking]}, or a Node's own. Both must hold, but ranges say nothing of a family that they lack. */
    record NetworksAndRanges(List<Setting<String>> networks, List<Setting<Cidr>> ranges) implements AddressMatcher {
        /** The annotation {@link NodeState#INTERNAL_NETWORK} replaces both keys with one name, or with a comma list of ranges. */
        static NetworksAndRanges of(Networking settings, NodeState node, Instance instance) {
            Optional<String> annotation = node.annotation(NodeState.INTERNAL_NETWORK);
            if (annotation.isEmpty()) {
                return new NetworksAndRanges(settings.internalNetworks(), settings.internalCidrs());
            }
            Setting<String> text = new Setting<>(annotation.get(), Origin.of(NodeState.INTERNAL_NETWORK));
            List<String> items = Splitter.on(',').trimResults().splitToList(text.value());
            List<Setting<Cidr>> ranges = items.stream()
                    .flatMap(item -> Cidr.parse(item).stream())
                    .map(text::with)
                    .toList();
            boolean isName = ranges.size() < items.size()
                    || instance.nics().stream().anyMatch(nic -> nic.network().isCalled(text.value()));
            return isName ? new NetworksAndRanges(List.of(text), List.of()) : new NetworksAndRanges(List.of(), ranges);
        }

        @Override
        public boolean matches(Nic nic, IpAddress ip) {
            return isOnANetwork(nic) && isInARange(ip);
        }

        @Override
        public Optional<Reason> why(Nic nic, IpAddress ip) {
            return Setting.first(networks, nic.network()::isCalled)
                    .<AddressMatcher>map(OnNetwork::new)
                    .or(() -> Setting.first(ranges, range -> range.contains(ip)).map(InRange::new))
                    .flatMap(matcher -> matcher.why(nic, ip));
        }

        @Override
        public Reason whyNot(Nic nic, IpAddress ip) {
            return isOnANetwork(nic)
                    ? Reason.of(
                            Rule.OUTSIDE_CIDR,
                            "not " + inRanges(),
                            ranges.get(0).origin())
                    : Reason.of(
                            Rule.OTHER_NETWORK,
                            "not " + onNetworks(),
                            networks.get(0).origin());
        }

        @Override
        public Optional<Origin> origin() {
            return Stream.concat(networks.stream(), ranges.stream()).findFirst().map(Setting::origin);
        }

        /** Whether it rules out the NIC as a whole. */
        boolean leavesOut(Nic nic) {
            Predicate<Cidr> holdsAnAddress =
                    range -> nic.addresses().stream().anyMatch(each -> range.contains(each.ip()));
            return !isOnANetwork(nic)
                    || (!ranges.isEmpty()
                            && Setting.first(ranges, holdsAnAddress).isEmpty());
        }

        boolean isInARange(IpAddress ip) {
            return !hasRangeOf(ip.family())
                    || Setting.first(ranges, range -> range.contains(ip)).isPresent();
        }

        boolean hasRangeOf(IpFamily family) {
            return Setting.first(ranges, range -> range.family() == family).isPresent();
        }

        /** Such as {@code on network "k8s" (cloud.conf:9)}. */
        @Override
        public String toString() {
            return Stream.concat(
                            networks.stream().limit(1).map(first -> onNetworks() + " (" + first.origin() + ")"),
                            ranges.stream().limit(1).map(first -> inRanges() + " (" + first.origin() + ")"))
                    .collect(Collectors.joining(" and "));
        }

        private boolean isOnANetwork(Nic nic) {
            return networks.isEmpty()
                    || Setting.first(networks, nic.network()::isCalled).isPresent();
        }

        private String onNetworks() {
            return networks.stream()
                    .map(name -> Text.quote(name.value()))
                    .collect(Collectors.joining(" or ", "on network ", ""));
        }

        private String inRanges() {
            return ranges.stream()
                    .map(range -> range.value().toString())
                    .collect(Collectors.joining(" or ", "in ", ""));
        }
    }
}
