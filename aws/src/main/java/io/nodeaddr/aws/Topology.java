package io.nodeaddr.aws;

import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.cloud.lookup.BatchCache;
import io.nodeaddr.cloud.lookup.BatchSize;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.ec2.model.Instance;
import software.amazon.awssdk.services.ec2.model.InstanceStateName;

/** The network nodes above an instance, top layer first. Only instance types that can have any cost a call. */
final class Topology {
    /** How long upstream caches a topology, or a denied call. */
    private static final Duration LIFETIME = Duration.ofHours(24);

    /** Upstream's default for {@code SupportedTopologyInstanceTypePattern}. */
    private static final Pattern USUAL_TYPES = Pattern.compile("^(hpc|trn|p)[0-9]+[a-z]*(-[a-z0-9]+)?(\\.[0-9a-z]*)$");

    /** EC2 reports topology for these too, though upstream's default pattern does not insist on it. */
    private static final Pattern OPTIONAL_TYPES = Pattern.compile("^g[6-9]e\\.");

    private final Ec2Api api;
    private final Pattern required;
    private final BatchCache<Launch, List<String>> layers;
    private final BatchSize size = new BatchSize(Ec2Api.MAX_TOPOLOGY_IDS);
    private volatile Instant refusedUntil = Instant.MIN;

    Topology(Ec2Api api, Optional<Pattern> required, Executor executor) {
        this.api = api;
        this.required = required.orElse(USUAL_TYPES);
        this.layers = new BatchCache<>(LIFETIME, Ec2Api.MAX_TOPOLOGY_IDS, executor, this::fetch);
    }

    /** Starts the calls. The returned function waits for the layers of one of these instances. */
    Function<Instance, List<String>> request(List<Instance> instances) {
        Function<Launch, List<String>> answers =
                layers.request(instances.stream().filter(this::canHaveAny).map(Launch::of));
        return instance -> {
            try {
                return canHaveAny(instance) ? answers.apply(Launch.of(instance)) : List.of();
            } catch (CloudException e) {
                if (required.matcher(instance.instanceTypeAsString()).find()) {
                    throw new CloudException(
                            e.kind(),
                            "%s A new Node of this instance type needs its topology labels. To do without them, set SupportedTopologyInstanceTypePattern = ^$ in [Global]."
                                    .formatted(e.getMessage()));
                }
                return List.of();
            }
        };
    }

    private boolean canHaveAny(Instance instance) {
        String type = instance.instanceTypeAsString();
        return instance.state().name() == InstanceStateName.RUNNING
                && Stream.of(required, USUAL_TYPES, OPTIONAL_TYPES)
                        .anyMatch(types -> types.matcher(type).find());
    }

    private Function<Launch, List<String>> fetch(List<Launch> launches) {
        Map<String, List<String>> byId = new HashMap<>();
        if (Instant.now().isAfter(refusedUntil)) {
            try {
                size.forEach(
                        launches.stream().map(Launch::instanceId).toList(),
                        ids -> api.topology(ids).forEach(each -> byId.put(each.instanceId(), each.networkNodes())));
            } catch (CloudException e) {
                if (e.kind() != Kind.FORBIDDEN && e.kind() != Kind.NOT_FOUND) {
                    throw e;
                }
                refusedUntil = Instant.now().plus(LIFETIME); // the policy or the region lacks the call
            }
        }
        return launch -> byId.getOrDefault(launch.instanceId(), List.of());
    }

    /** An instance that is stopped and started may come up on another host. */
    private record Launch(String instanceId, @Nullable Instant time) {
        static Launch of(Instance instance) {
            return new Launch(instance.instanceId(), instance.launchTime());
        }
    }
}
