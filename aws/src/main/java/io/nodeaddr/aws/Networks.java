package io.nodeaddr.aws;

import static com.google.common.base.Strings.nullToEmpty;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.cloud.lookup.BatchCache;
import io.nodeaddr.cloud.lookup.BatchSize;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Network;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.stream.Collectors;
import software.amazon.awssdk.services.ec2.model.InstanceNetworkInterface;
import software.amazon.awssdk.services.ec2.model.Subnet;
import software.amazon.awssdk.services.ec2.model.Tag;
import software.amazon.awssdk.services.ec2.model.Vpc;

/** The Name tags of subnets and VPCs, which DescribeInstances leaves out. */
final class Networks {
    /** Each sweep clears the names. This only bounds their age where there are no sweeps. */
    private static final Duration LIFETIME = Duration.ofHours(1);

    private final Ec2Api api;
    private final BatchCache<String, String> subnetNames;
    private final BatchCache<String, String> vpcNames;
    private final Interner<Network> shared = Interners.newWeakInterner();

    Networks(Ec2Api api, Executor executor) {
        this.api = api;
        this.subnetNames = cache(executor, ids -> names(api.subnets(ids), Subnet::subnetId, Subnet::tags));
        this.vpcNames = cache(executor, ids -> names(api.vpcs(ids), Vpc::vpcId, Vpc::tags));
    }

    /** Starts the calls. The returned function waits for the network of one of these ENIs. */
    Function<InstanceNetworkInterface, Network> request(List<InstanceNetworkInterface> enis) {
        Function<String, String> subnet = subnetNames.request(enis.stream().map(InstanceNetworkInterface::subnetId));
        Function<String, String> vpc = vpcNames.request(enis.stream().map(InstanceNetworkInterface::vpcId));
        return eni -> shared.intern(
                Network.named(subnet.apply(eni.subnetId()), eni.subnetId(), vpc.apply(eni.vpcId()), eni.vpcId()));
    }

    List<Network> all() {
        Map<String, String> vpcs = names(api.vpcs(List.of()), Vpc::vpcId, Vpc::tags);
        return api.subnets(List.of()).stream()
                .map(subnet -> Network.named(
                        name(subnet.tags()),
                        subnet.subnetId(),
                        vpcs.getOrDefault(subnet.vpcId(), ""),
                        nullToEmpty(subnet.vpcId())))
                .toList();
    }

    void expire() {
        subnetNames.clear();
        vpcNames.clear();
    }

    private static BatchCache<String, String> cache(
            Executor executor, Function<List<String>, Map<String, String>> fetch) {
        BatchSize size = new BatchSize(Ec2Api.MAX_FILTER_VALUES);
        return new BatchCache<>(LIFETIME, Ec2Api.MAX_FILTER_VALUES, executor, ids -> {
            Map<String, String> names = new HashMap<>();
            size.forEach(ids, batch -> names.putAll(fetch.apply(batch)));
            return listed(names);
        });
    }

    private static <T> Map<String, String> names(
            List<T> resources, Function<T, String> id, Function<T, List<Tag>> tags) {
        return resources.stream()
                .collect(Collectors.toMap(id, tags.andThen(Networks::name), (first, repeated) -> first));
    }

    private static String name(List<Tag> tags) {
        return Ec2Api.tags(tags).getOrDefault("Name", "");
    }

    /** An unknown name must not count as an empty one: a selector would skip the network, and move the Node. */
    private static Function<String, String> listed(Map<String, String> names) {
        return id -> Optional.ofNullable(names.get(id))
                .orElseThrow(() -> new CloudException(
                        Kind.NOT_FOUND,
                        "EC2 does not list %s, which the instance is on. If this lasts, check that it is shared with this account."
                                .formatted(Text.quote(id))));
    }
}
