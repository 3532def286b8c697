package io.nodeaddr.aws;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.nodeaddr.aws.InstanceMapper.Hit;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.lookup.Batches;
import io.nodeaddr.cloud.lookup.Search;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.ArrayList;
import java.util.List;
import software.amazon.awssdk.services.ec2.model.Instance;

/** Finds instances by ID, for one search. The filter leaves an unknown ID out, where the parameter would fail the call. */
record IdFinder(Ec2Api api, InstanceMapper mapper, Search search) implements Batches.Source<NodeIdentity> {
    /** What the providerID names, or else the first label of a resource name. It need not be an instance. */
    static ProviderId idOf(NodeIdentity node) {
        return node.hasProviderId()
                ? ProviderId.parse(node.providerId())
                : new ProviderId("", Text.firstLabel(node.name()));
    }

    @Override
    public void fetch(List<NodeIdentity> batch) {
        ListMultimap<String, NodeIdentity> unseen = ArrayListMultimap.create();
        batch.forEach(node -> unseen.put(idOf(node).instance(), node));
        api.instances(Ec2Api.filter("instance-id", unseen.keySet())).read(page -> {
            answer(page, unseen);
            return !unseen.isEmpty();
        });
        unseen.forEach((id, node) -> search.answer(
                node,
                new Lookup.Missing("EC2 in %s lists no instance %s, though it may not list a new instance yet"
                        .formatted(api.region(), id))));
    }

    @Override
    public void fail(List<NodeIdentity> batch, CloudException failure) {
        search.fail(batch, failure);
    }

    @Override
    public String zoneOf(NodeIdentity node) {
        return idOf(node).zone();
    }

    private void answer(List<Instance> page, ListMultimap<String, NodeIdentity> unseen) {
        List<Hit> hits = new ArrayList<>();
        for (Instance instance : page) {
            for (NodeIdentity node : unseen.removeAll(instance.instanceId())) {
                if (InstanceMapper.isTerminated(instance)) {
                    search.answer(
                            node,
                            new Lookup.Missing(
                                    "instance %s in %s is terminated".formatted(instance.instanceId(), api.region())));
                } else {
                    hits.add(new Hit(
                            node, instance, node.hasProviderId() ? Lookup.Match.PROVIDER_ID : Lookup.Match.NAME));
                }
            }
        }
        mapper.answer(search, hits);
    }
}
