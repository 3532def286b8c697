package io.nodeaddr.aws;

import com.google.common.base.Strings;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.nodeaddr.aws.InstanceMapper.Hit;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.cloud.lookup.Batches;
import io.nodeaddr.cloud.lookup.NameMatch;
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
record NameFinder(Ec2Api api, InstanceMapper mapper, Search search) implements Batches.Source<NodeIdentity> {
    /** A name in EC2's own domains nearly always matches whole, so it costs a wildcard only if it does not. */
    @Override
    public void fetch(List<NodeIdentity> batch) {
        find(batch, node -> !node.name().endsWith(".internal"));
    }

    @Override
    public void fail(List<NodeIdentity> batch, CloudException failure) {
        search.fail(batch, failure);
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
                Multimaps.index(list(values), each -> NameMatch.labelOf(each.privateDnsName()));
        List<Hit> hits = new ArrayList<>();
        List<NodeIdentity> again = new ArrayList<>();
        for (NodeIdentity node : batch) {
            List<Instance> alike = byLabel.get(NameMatch.labelOf(node.name()));
            List<Instance> ours =
                    alike.stream().filter(mapper.cluster()::hasTag).toList();
            NameMatch<Instance> best = NameMatch.of(node.name(), ours, Instance::privateDnsName);
            boolean isGuess = best.match() != Lookup.Match.NAME;
            Optional<String> elsewhere = NodeNames.whyElsewhere(node.name(), api.region());
            if (isGuess && elsewhere.isPresent()) {
                search.answer(node, new Lookup.Missing(elsewhere.get()));
            } else if (isGuess && !byLabelToo.test(node)) {
                again.add(node);
            } else if (best.instances().isEmpty()) {
                search.answer(node, missing(node, alike));
            } else if (best.instances().size() > 1) {
                search.answer(node, new Lookup.Ambiguous(ids(best.instances())));
            } else {
                hits.add(new Hit(node, best.instances().get(0), best.match()));
            }
        }
        mapper.answer(search, hits);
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

    private Lookup missing(NodeIdentity node, List<Instance> untagged) {
        if (untagged.isEmpty()) {
            return new Lookup.Missing(
                    "EC2 in %s lists no instance whose private DNS name is %s or has its first label, though it may not list a new instance yet"
                            .formatted(api.region(), Text.quote(node.name())));
        }
        if (mapper.cluster().tags().isEmpty()) {
            return new Lookup.Missing(
                    "the name %s fits %s, but private DNS names repeat across VPCs, and no cluster ID is known to tell whose that is. Set KubernetesClusterID in [Global]"
                            .formatted(Text.quote(node.name()), Text.printable(Text.list(ids(untagged)))));
        }
        List<String> keys = mapper.cluster().tags().stream()
                .map(tag -> Text.quote(tag.key()))
                .toList();
        return new Lookup.Missing(mapper.cluster()
                .remarkAfter("the name %s fits only instances without the tag %s (%s)"
                        .formatted(
                                Text.quote(node.name()),
                                String.join(" or ", keys),
                                Text.printable(Text.list(ids(untagged))))));
    }

    private static List<String> ids(List<Instance> instances) {
        return instances.stream().map(Instance::instanceId).sorted().toList();
    }
}
