package io.nodeaddr.aws;

import static com.google.common.base.Strings.nullToEmpty;

import com.google.common.base.Strings;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.cloud.lookup.Candidates;
import io.nodeaddr.cloud.lookup.Matched;
import io.nodeaddr.cloud.lookup.Search;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.Instance.Membership;
import io.nodeaddr.core.model.Instance.Names;
import io.nodeaddr.core.model.Instance.Placement;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Network;
import io.nodeaddr.core.model.NodeAddress;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ec2.model.Instance;
import software.amazon.awssdk.services.ec2.model.InstanceNetworkInterface;
import software.amazon.awssdk.services.ec2.model.InstanceStateName;

/** Maps EC2's instances to the model. The further calls that a page needs run in parallel, and most are cached. */
record InstanceMapper(Networks networks, Placements placements, OwnCluster.Identity cluster, String nameTag) {
    static boolean isTerminated(Instance instance) {
        return instance.state() != null && instance.state().name() == InstanceStateName.TERMINATED;
    }

    /** Answers for each Node. An instance whose facts are malformed or incomplete makes only its own Node unknown. */
    void answer(Search search, List<Matched<Instance>> matches) {
        List<Matched<Instance>> complete = matches.stream()
                .filter(matched -> isComplete(matched.instance()))
                .toList();
        Function<InstanceNetworkInterface, Network> network = networks.request(complete.stream()
                .flatMap(matched -> Enis.inUse(matched.instance()).stream())
                .toList());
        Function<Matched<Instance>, Placement> placement = placements.request(complete);
        for (Matched<Instance> matched : matches) {
            Lookup lookup;
            try {
                lookup = found(matched, network, placement);
            } catch (CloudException e) {
                lookup = new Lookup.Unknown(e.getMessage());
            }
            search.answer(matched.node(), lookup);
        }
    }

    private Lookup found(
            Matched<Instance> matched,
            Function<InstanceNetworkInterface, Network> network,
            Function<Matched<Instance>, Placement> placement) {
        Instance instance = matched.instance();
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
                        placement.apply(matched),
                        cluster.includes(instance) ? Membership.ACCEPTED : Membership.UNTAGGED),
                matched.match());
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
        String domain = Candidates.domainOf(privateName);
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
}
