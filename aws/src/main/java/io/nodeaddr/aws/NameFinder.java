package io.nodeaddr.aws;

import com.google.common.base.Strings;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.cloud.lookup.Candidates;
import io.nodeaddr.cloud.lookup.Matched;
import io.nodeaddr.cloud.lookup.Search;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import software.amazon.awssdk.services.ec2.model.Instance;

/** Finds instances with the cluster's tag by private DNS name, else by its first label, for one search. */
record NameFinder(Ec2Api api, InstanceMapper mapper, Search search) {
    /** A name in EC2's own domains nearly always matches in full, so its wildcard is sent only if it does not. */
    void get(List<NodeIdentity> batch) {
        find(batch, node -> !node.name().endsWith(".internal"));
    }

    private void find(List<NodeIdentity> batch, Predicate<NodeIdentity> byLabelToo) {
        Set<String> values = new LinkedHashSet<>();
        for (NodeIdentity node : batch) {
            values.add(node.name());
            if (byLabelToo.test(node)) {
                values.add(Text.firstLabel(node.name()) + ".*");
            }
        }
        ListMultimap<String, Instance> byLabel =
                Multimaps.index(list(values), each -> Candidates.labelOf(each.privateDnsName()));
        List<Matched<Instance>> matches = new ArrayList<>();
        List<NodeIdentity> again = new ArrayList<>();
        for (NodeIdentity node : batch) {
            List<Instance> sameLabel = byLabel.get(Candidates.labelOf(node.name()));
            List<Instance> ours =
                    sameLabel.stream().filter(mapper.cluster()::hasTag).toList();
            Candidates<Instance> best =
                    Candidates.among(ours, each -> each.privateDnsName().equalsIgnoreCase(node.name()), List::of);
            boolean isGuess = best.match() != Lookup.Match.NAME;
            Optional<String> elsewhere = NodeNames.whyElsewhere(node.name(), api.region());
            if (isGuess && elsewhere.isPresent()) {
                search.answer(node, new Lookup.Missing(elsewhere.get()));
            } else if (isGuess && !byLabelToo.test(node)) {
                again.add(node);
            } else {
                best.only()
                        .ifPresentOrElse(
                                instance -> matches.add(new Matched<>(node, instance, best.match())),
                                () -> search.answer(
                                        node,
                                        best.missingOrAmbiguous(
                                                () -> whyMissing(node, sameLabel), Instance::instanceId)));
            }
        }
        mapper.answer(search, matches);
        if (!again.isEmpty()) {
            find(again, node -> true);
        }
    }

    /** All pages, since a later one may hold a second instance of a name. */
    private Collection<Instance> list(Set<String> names) {
        Map<String, Instance> byId = new HashMap<>();
        api.instances(Ec2Api.filter("private-dns-name", names))
                .all()
                .forEach(each -> byId.put(each.instanceId(), each));
        byId.values().removeIf(InstanceMapper::isTerminated);
        if (byId.values().stream().map(Instance::privateDnsName).anyMatch(Strings::isNullOrEmpty)) {
            throw new CloudException(
                    Kind.MALFORMED, "EC2 matched an instance by its private DNS name, and left that name out.");
        }
        return byId.values();
    }

    private String whyMissing(NodeIdentity node, List<Instance> untagged) {
        if (untagged.isEmpty()) {
            return "EC2 in %s lists no instance whose private DNS name is %s or has its first label, though it may not list a new instance yet"
                    .formatted(api.region(), Text.quote(node.name()));
        }
        if (mapper.cluster().tags().isEmpty()) {
            return "the name %s fits %s, but private DNS names repeat across VPCs, and no cluster ID is known to tell whose that is. Set KubernetesClusterID in [Global]"
                    .formatted(Text.quote(node.name()), Text.printable(Text.list(ids(untagged))));
        }
        List<String> keys = mapper.cluster().tags().stream()
                .map(tag -> Text.quote(tag.key()))
                .toList();
        return mapper.cluster()
                .withRemark("the name %s fits only instances without the tag %s (%s)"
                        .formatted(
                                Text.quote(node.name()),
                                String.join(" or ", keys),
                                Text.printable(Text.list(ids(untagged)))));
    }

    private static List<String> ids(List<Instance> instances) {
        return instances.stream().map(Instance::instanceId).sorted().toList();
    }
}
