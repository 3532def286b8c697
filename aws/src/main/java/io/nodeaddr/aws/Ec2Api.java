package io.nodeaddr.aws;

import static com.google.common.base.Strings.nullToEmpty;
import static com.google.common.base.Verify.verify;

import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import io.nodeaddr.aws.Clients.Client;
import io.nodeaddr.aws.Endpoints.Service;
import io.nodeaddr.cloud.lookup.Pages;
import io.nodeaddr.cloud.lookup.Pages.Page;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.util.SdkAutoConstructList;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.AvailabilityZone;
import software.amazon.awssdk.services.ec2.model.DescribeInstanceTopologyRequest;
import software.amazon.awssdk.services.ec2.model.DescribeInstancesRequest;
import software.amazon.awssdk.services.ec2.model.DescribeInstancesResponse;
import software.amazon.awssdk.services.ec2.model.Ec2Exception;
import software.amazon.awssdk.services.ec2.model.Ec2Response;
import software.amazon.awssdk.services.ec2.model.Filter;
import software.amazon.awssdk.services.ec2.model.Instance;
import software.amazon.awssdk.services.ec2.model.InstanceTopology;
import software.amazon.awssdk.services.ec2.model.Subnet;
import software.amazon.awssdk.services.ec2.model.Tag;
import software.amazon.awssdk.services.ec2.model.Vpc;

/** EC2's calls, with paging. Each page is checked, since the SDK reads any XML, or no body at all, as an empty list. */
final class Ec2Api {
    /** EC2 takes at most this many values in all the filters of one call. */
    static final int MAX_FILTER_VALUES = 200;

    /** DescribeInstanceTopology takes at most this many IDs. */
    static final int MAX_TOPOLOGY_IDS = 100;

    private static final int PAGE_SIZE = 1000;

    private final Supplier<Client<Ec2Client>> client;
    private volatile boolean supportsManaged = true;

    /** The clients are built at first use, because finding the region may take a call. */
    Ec2Api(Supplier<Clients> inRegion, CredentialSource credentials) {
        this.client = Suppliers.memoize(() -> {
            Clients clients = inRegion.get();
            return clients.build(Ec2Client.builder(), Service.EC2, Login.of(credentials, clients));
        });
    }

    /** In the values, {@code *}, {@code ?} and a backslash are special. */
    static Filter filter(String name, Collection<String> values) {
        return Filter.builder().name(name).values(values).build();
    }

    static Map<String, String> tags(List<Tag> tags) {
        Map<String, String> byKey = new HashMap<>();
        tags.forEach(tag -> byKey.put(tag.key(), nullToEmpty(tag.value())));
        return byKey;
    }

    String region() {
        return client.get().origin().region();
    }

    /** Waits for credentials, and describes them in words that can follow "with". */
    String logIn() {
        Login login = client.get().login();
        login.credentials().resolveCredentials();
        return login.description();
    }

    /** Every instance has an ID. */
    Paginator<Instance> instances(Filter filter) {
        return paginator(
                "DescribeInstances",
                filter.values(),
                (ec2, token) -> withManaged(
                        ec2,
                        DescribeInstancesRequest.builder()
                                .filters(filter)
                                .maxResults(PAGE_SIZE)
                                .nextToken(token)),
                reply -> requirePresent(reply.reservations()).stream()
                        .flatMap(each -> requirePresent(each.instances()).stream())
                        .toList(),
                Instance::instanceId);
    }

    /** Lists all if there are no IDs. */
    List<Subnet> subnets(List<String> ids) {
        return paginator(
                        "DescribeSubnets",
                        ids,
                        (ec2, token) -> ec2.describeSubnets(request -> request.filters(anyOf("subnet-id", ids))
                                .maxResults(PAGE_SIZE)
                                .nextToken(token)),
                        reply -> reply.subnets(),
                        Subnet::subnetId)
                .all();
    }

    /** Lists all if there are no IDs. */
    List<Vpc> vpcs(List<String> ids) {
        return paginator(
                        "DescribeVpcs",
                        ids,
                        (ec2, token) -> ec2.describeVpcs(request -> request.filters(anyOf("vpc-id", ids))
                                .maxResults(PAGE_SIZE)
                                .nextToken(token)),
                        reply -> reply.vpcs(),
                        Vpc::vpcId)
                .all();
    }

    List<AvailabilityZone> zones() {
        return paginator(
                        "DescribeAvailabilityZones",
                        List.of(),
                        (ec2, token) -> ec2.describeAvailabilityZones(request -> request.allAvailabilityZones(true)),
                        reply -> reply.availabilityZones(),
                        AvailabilityZone::zoneName)
                .all();
    }

    /** This call has no filter for IDs, and takes no page size beside them. */
    List<InstanceTopology> topology(List<String> ids) {
        return topology(ids, request -> request.instanceIds(ids));
    }

    List<InstanceTopology> topology(Filter filter) {
        return topology(filter.values(), request -> request.filters(filter));
    }

    private List<InstanceTopology> topology(
            List<String> resources, Consumer<DescribeInstanceTopologyRequest.Builder> selection) {
        return paginator(
                        "DescribeInstanceTopology",
                        resources,
                        (ec2, token) ->
                                ec2.describeInstanceTopology(request -> selection.accept(request.nextToken(token))),
                        reply -> reply.instances(),
                        InstanceTopology::instanceId)
                .all();
    }

    /**
     * EC2 may hide the instances that a service manages, such as EKS Auto Mode's, unless they are asked for. An endpoint
     * that is older than the parameter hides none.
     */
    private DescribeInstancesResponse withManaged(Ec2Client ec2, DescribeInstancesRequest.Builder request) {
        if (supportsManaged) {
            try {
                return ec2.describeInstances(
                        request.copy().includeManagedResources(true).build());
            } catch (Ec2Exception e) {
                if (!Failures.codeOf(e).equals("UnknownParameter")) {
                    throw e;
                }
                supportsManaged = false;
            }
        }
        return ec2.describeInstances(request.build());
    }

    /** The SDK sends an empty list as a parameter with no value. */
    private static @Nullable List<Filter> anyOf(String name, List<String> ids) {
        return ids.isEmpty() ? null : List.of(filter(name, ids));
    }

    private <R extends Ec2Response, T> Paginator<T> paginator(
            String action,
            List<String> resources,
            Fetch<R> fetch,
            Function<R, List<T>> read,
            Function<T, @Nullable String> id) {
        return new Paginator<>(
                "ec2:" + action,
                token -> client.get().call(action, resources, ec2 -> {
                    R reply = fetch.page(ec2, Strings.emptyToNull(token));
                    List<T> items = requirePresent(read.apply(reply));
                    verify(items.stream().map(id).noneMatch(Strings::isNullOrEmpty));
                    return new Page<>(
                            items,
                            reply.getValueForField("NextToken", String.class).orElse(""));
                }));
    }

    /** Throws if the list is the one that the SDK makes up for an absent element. */
    private static <T> List<T> requirePresent(List<T> list) {
        verify(!(list instanceof SdkAutoConstructList));
        return list;
    }

    private interface Fetch<R> {
        R page(Ec2Client ec2, @Nullable String token);
    }

    /** A call that has not been made yet. */
    record Paginator<T>(String action, Function<String, Page<T>> fetch) {
        List<T> all() {
            return Pages.all(action, fetch);
        }

        /** Passes each page to {@code wantsMore} until that returns false. */
        void read(Predicate<List<T>> wantsMore) {
            Pages.read(action, fetch, wantsMore);
        }
    }
}
