package io.nodeaddr.testkit.ec2;

import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Machine.Port;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.Request;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** EC2's query API. Each network is a subnet with that Name tag, in one VPC, and every machine has the cluster's tag. */
public final class FakeEc2 extends FakeCloud {
    public static final String ACCESS_KEY_ID = "AKIDOFTHEFAKECLOUD";

    private static final int MOST_FILTER_VALUES = 200;
    private static final int MOST_TOPOLOGY_IDS = 100;

    @Override
    public String provider() {
        return "aws";
    }

    @Override
    public String conf() {
        return """
                [Global]
                Region = %1$s
                KubernetesClusterID = %2$s

                [ServiceOverride "ec2"]
                Service = EC2
                Region = %1$s
                URL = %3$s
                SigningRegion = %1$s
                """.formatted(Ec2Xml.REGION, Ec2Xml.CLUSTER, url());
    }

    @Override
    public Map<String, String> environment() {
        return Map.of(
                "AWS_ACCESS_KEY_ID",
                ACCESS_KEY_ID,
                "AWS_SECRET_ACCESS_KEY",
                SECRET,
                "AWS_EC2_METADATA_DISABLED",
                "true");
    }

    @Override
    public String providerId(Machine machine) {
        return "aws:///" + Ec2Xml.zone(machine) + "/" + Ec2Xml.instanceId(machine);
    }

    /** The private DNS name, which follows from the first address of the first port. */
    @Override
    public String nodeName(Machine machine) {
        return Ec2Xml.privateDnsName(machine);
    }

    @Override
    public Machine twinOf(Machine machine) {
        return machine.withUuid(Machine.stableUuid("twin", machine.uuid()));
    }

    @Override
    public Reply throttled() {
        return Ec2Xml.error(503, "RequestLimitExceeded", "Request limit exceeded.");
    }

    @Override
    public Reply forbidden() {
        return Ec2Xml.error(403, "UnauthorizedOperation", "You are not authorized to perform this operation.");
    }

    @Override
    public boolean isLogin(Request request) {
        return request.first("Action").startsWith("AssumeRole");
    }

    @Override
    public boolean isLaterPage(Request request) {
        return !request.first("NextToken").isEmpty();
    }

    @Override
    protected Reply answer(Request request) {
        if (!request.header("Authorization").contains("Credential=" + ACCESS_KEY_ID + "/")) {
            return Ec2Xml.error(401, "AuthFailure", "The access credentials could not be validated.");
        }
        Ec2Filters filters = new Ec2Filters(request);
        if (filters.valueCount() > MOST_FILTER_VALUES) {
            return Ec2Xml.error(400, "FilterLimitExceeded", "A call takes at most 200 filter values.");
        }
        return switch (request.first("Action")) {
            case "DescribeInstances" ->
                list(
                        request,
                        "reservationSet",
                        machines().stream(),
                        Ec2Xml::reservation,
                        Map.of("instance-id", Ec2Xml::instanceId, "private-dns-name", Ec2Xml::privateDnsName));
            case "DescribeSubnets" ->
                list(request, "subnetSet", networks(), Ec2Xml::subnet, Map.of("subnet-id", Ec2Xml::subnetId));
            case "DescribeVpcs" ->
                list(request, "vpcSet", Stream.of(Ec2Xml.VPC), Ec2Xml::vpc, Map.of("vpc-id", id -> id));
            case "DescribeAvailabilityZones" ->
                Ec2Xml.listing(
                        request,
                        "availabilityZoneInfo",
                        machines().stream()
                                .map(Machine::zone)
                                .distinct()
                                .map(Ec2Xml::availabilityZone)
                                .toList(),
                        "");
            case "DescribeInstanceTopology" -> topology(request);
            default -> Ec2Xml.error(400, "InvalidAction", "The action is not valid for this web service.");
        };
    }

    private Stream<String> networks() {
        return machines().stream()
                .flatMap(machine -> machine.ports().stream())
                .map(Port::network)
                .distinct();
    }

    /** The machines are of a type that has none. */
    private static Reply topology(Request request) {
        int ids = Ec2Filters.numbered(request, "InstanceId").size();
        if (ids > MOST_TOPOLOGY_IDS || (ids > 0 && !request.first("MaxResults").isEmpty())) {
            return Ec2Xml.error(
                    400, "InvalidParameterCombination", "Give at most 100 IDs, and no MaxResults beside them.");
        }
        return Ec2Xml.listing(request, "instanceSet", List.of(), "");
    }

    private <T> Reply list(
            Request request,
            String set,
            Stream<T> all,
            Function<T, String> render,
            Map<String, Function<T, String>> facets) {
        Optional<Predicate<T>> wanted = new Ec2Filters(request).over(facets);
        int asked = request.first("MaxResults").isEmpty() ? 1000 : Integer.parseInt(request.first("MaxResults"));
        if (wanted.isEmpty() || asked < 5 || asked > 1000) {
            return Ec2Xml.error(
                    400, "InvalidParameterValue", "A filter is unknown, or MaxResults is not from 5 to 1000.");
        }
        int size = Math.min(asked, pageSize());
        int start = isLaterPage(request) ? Integer.parseInt(request.first("NextToken")) : 0;
        List<T> found = all.filter(wanted.get()).skip(start).limit(size + 1L).toList();
        String nextToken = found.size() > size ? String.valueOf(start + size) : "";
        return Ec2Xml.listing(
                request, set, found.stream().limit(size).map(render).toList(), nextToken);
    }
}
