package io.nodeaddr.aws;

import static com.google.common.base.Strings.nullToEmpty;

import com.google.common.base.Strings;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.cloud.lookup.NameMatch;
import io.nodeaddr.cloud.lookup.Search;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.Instance.Membership;
import io.nodeaddr.core.model.Instance.Names;
import io.nodeaddr.core.model.Instance.Placement;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Network;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ec2.model.Instance;
import software.amazon.awssdk.services.ec2.model.InstanceNetworkInterface;
import software.amazon.awssdk.services.ec2.model.InstanceStateName;

/** Completes what DescribeInstances says. The further calls for a page run side by side, and most are cached. */
record InstanceMapper(Networks networks, Placements placements, OwnCluster.Identity cluster, String nameTag) {
    static boolean isTerminated(Instance instance) {
        return instance.state() != null && instance.state().name() == InstanceStateName.TERMINATED;
    }

    /** Answers for each hit. One whose facts are broken or lacking is unknown, and spoils no other. */
    void answer(Search search, List<Hit> hits) {
        List<Hit> complete =
                hits.stream().filter(hit -> isComplete(hit.instance())).toList();
        Function<InstanceNetworkInterface, Network> network = networks.request(complete.stream()
                .flatMap(hit -> Enis.inUse(hit.instance()).stream())
                .toList());
        Function<Hit, Placement> placement = placements.request(complete);
        for (Hit hit : hits) {
            Lookup lookup;
            try {
                lookup = found(hit, network, placement);
            } catch (CloudException e) {
                lookup = new Lookup.Unknown(e.getMessage());
            }
            search.answer(hit.node(), lookup);
        }
    }

    private Lookup found(
            Hit hit, Function<InstanceNetworkInterface, Network> network, Function<Hit, Placement> placement) {
        Instance instance = hit.instance();
        if (!isComplete(instance)) {
            throw new CloudException(
                    Kind.MALFORMED, "EC2 described the instance without its state, type, zone or complete ENIs.");
        }
        return new Lookup.Found(
                new io.nodeaddr.core.model.Instance(
                        instance.instanceId(),
                        new ProviderId(instance.placement().availabilityZone(), instance.instanceId()).toString(),
                        Enis.inUse(instance).stream()
                                .map(eni -> Enis.toNic(instance, eni, network.apply(eni)))
                                .toList(),
                        true,
                        List.of(),
                        names(instance),
                        placement.apply(hit),
                        cluster.includes(instance) ? Membership.ACCEPTED : Membership.UNTAGGED),
                hit.match());
    }

    private static boolean isComplete(Instance instance) {
        return instance.state() != null
                && instance.state().name() != null
                && instance.instanceTypeAsString() != null
                && instance.placement() != null
                && !Strings.isNullOrEmpty(instance.placement().availabilityZone())
                && instance.hasNetworkInterfaces()
                && instance.networkInterfaces().stream().allMatch(Enis::isComplete);
    }

    /** The Name tag is free text, so it proves nothing unless the operator names it. */
    private Names names(Instance instance) {
        String privateName = nullToEmpty(instance.privateDnsName());
        String publicName = nullToEmpty(instance.publicDnsName());
        String domain = NameMatch.domainOf(privateName);
        return new Names(
                Stream.of(
                                NodeAddress.of(AddressType.INTERNAL_DNS, privateName),
                                NodeAddress.of(AddressType.HOSTNAME, privateName),
                                NodeAddress.of(AddressType.EXTERNAL_DNS, publicName))
                        .filter(name -> !name.address().isEmpty())
                        .toList(),
                Stream.of(privateName, publicName, instance.instanceId(), instance.instanceId() + domain)
                        .filter(name -> !name.isEmpty())
                        .distinct()
                        .toList(),
                Ec2Api.tags(instance.tags()).getOrDefault(nameTag, ""));
    }

    /** A Node, and the instance that is its own. */
    record Hit(NodeIdentity node, Instance instance, Lookup.Match match) {}
}
