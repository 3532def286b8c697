package io.nodeaddr.aws;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.nodeaddr.cloud.lookup.Matched;
import io.nodeaddr.cloud.lookup.Search;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.ArrayList;
import java.util.List;
import software.amazon.awssdk.services.ec2.model.Instance;

/** Finds instances by ID, for one search. It uses a filter, since an unknown ID in {@code InstanceIds} fails the call. */
record IdFinder(Ec2Api api, InstanceMapper mapper, Search search) {
    /** The ID in the providerID, or else the first label of the Node's name. It need not be an instance ID. */
    static ProviderId idOf(NodeIdentity node) {
        return node.hasProviderId()
                ? ProviderId.parse(node.providerId())
                : new ProviderId("", Text.firstLabel(node.name()));
    }

    void get(List<NodeIdentity> batch) {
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

    private void answer(List<Instance> page, ListMultimap<String, NodeIdentity> unseen) {
        List<Matched<Instance>> matches = new ArrayList<>();
        for (Instance instance : page) {
            for (NodeIdentity node : unseen.removeAll(instance.instanceId())) {
                if (InstanceMapper.isTerminated(instance)) {
                    search.answer(
                            node,
                            new Lookup.Missing(
                                    "instance %s in %s is terminated".formatted(instance.instanceId(), api.region())));
                } else {
                    matches.add(new Matched<>(
                            node, instance, node.hasProviderId() ? Lookup.Match.PROVIDER_ID : Lookup.Match.NAME));
                }
            }
        }
        mapper.answer(search, matches);
    }
}
