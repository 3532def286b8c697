package io.nodeaddr.core.policy;

import com.google.common.collect.Iterables;
import io.nodeaddr.core.config.Networking;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeState;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns verdicts into a Node's {@code status.addresses}. */
record AddressList(Networking settings) {
    /** Loose on purpose: it only keeps free text that is plainly no name out of the Node. */
    private static final Pattern HOST_NAME = Pattern.compile("[A-Za-z0-9._:-]{1,253}");

    private static final List<AddressType> NAME_TYPES =
            List.of(AddressType.INTERNAL_DNS, AddressType.HOSTNAME, AddressType.EXTERNAL_DNS);

    /** Drops the types that are switched off, and each address that is already published. */
    List<Verdict> withoutRepeats(List<Verdict> internal, List<Verdict> external) {
        Set<Cidr> seen = new HashSet<>();
        List<Verdict> verdicts = new ArrayList<>();
        for (Verdict verdict : Iterables.concat(internal, external)) {
            Optional<Reason> dropped = verdict.publishedAs().flatMap(this::switchedOff);
            if (dropped.isEmpty() && verdict.publishedAs().isPresent() && !seen.add(verdict.range())) {
                dropped = Optional.of(Reason.of(Rule.DUPLICATE, "the same address is already published"));
            }
            verdicts.add(dropped.map(verdict::dropped).orElse(verdict));
        }
        return List.copyOf(verdicts);
    }

    List<NodeAddress> of(NodeState node, Instance instance, List<Verdict> verdicts) {
        return Stream.concat(
                        verdicts.stream()
                                .flatMap(verdict ->
                                        verdict
                                                .publishedAs()
                                                .map(type -> NodeAddress.of(type, verdict.address()))
                                                .stream()),
                        NAME_TYPES.stream()
                                .filter(type -> switchedOff(type).isEmpty())
                                .flatMap(type -> names(type, node, instance).stream()))
                .toList();
    }

    /** Rule 6. */
    private static List<NodeAddress> names(AddressType type, NodeState node, Instance instance) {
        List<NodeAddress> fromCloud = instance.names().published().stream()
                .filter(name ->
                        name.is(type) && HOST_NAME.matcher(name.address()).matches())
                .distinct()
                .toList();
        return type == AddressType.HOSTNAME && fromCloud.isEmpty()
                ? node.addresses().stream()
                        .filter(own -> own.is(type))
                        .distinct()
                        .toList()
                : fromCloud;
    }

    private Optional<Reason> switchedOff(AddressType type) {
        return settings.types()
                .filter(types -> !types.value().contains(type))
                .map(types -> Reason.of(Rule.TYPE_OFF, "address-types leaves out " + type, types.origin()));
    }
}
