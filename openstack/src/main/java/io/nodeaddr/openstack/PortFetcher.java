package io.nodeaddr.openstack;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.lookup.Batches;
import io.nodeaddr.cloud.lookup.CircuitBreaker;
import io.nodeaddr.cloud.lookup.Search;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Lookup.Match;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Fetches ports while Nova is still being asked, and answers for a Node once it has both its server and its ports. */
final class PortFetcher {
    private final Search search;
    private final Nova nova;
    private final Neutron neutron;
    private final InstanceMapper mapper;
    private final KnownServers known;
    private final Batches<String> batches;
    private final CircuitBreaker flavors = new CircuitBreaker(5);
    private final Map<String, CompletableFuture<List<Attachment>>> byServer = new ConcurrentHashMap<>();

    PortFetcher(Search search, Nova nova, Neutron neutron, InstanceMapper mapper, KnownServers known) {
        this.search = search;
        this.nova = nova;
        this.neutron = neutron;
        this.mapper = mapper;
        this.known = known;
        this.batches = new Batches<>(search, neutron.batchSize(), this::fetch, this::fail);
    }

    /** Starts to fetch the ports of these servers, unless that has started already. */
    void prefetch(Collection<String> serverIds) {
        batches.start(serverIds.stream()
                .filter(id -> byServer.putIfAbsent(id, new CompletableFuture<>()) == null)
                .toList());
    }

    /** The answer follows as soon as the ports are there, which may be now. */
    void answerWithPorts(NodeIdentity node, Server server, Match match) {
        prefetch(List.of(server.getId()));
        withPorts(node, server.getId(), attachments -> {
            Instance instance = mapper.of(server, flavors.call(() -> nova.flavorName(server)), attachments);
            known.remember(server, attachments, instance);
            search.answer(node, new Lookup.Found(instance, match));
        });
    }

    /** Repeats an earlier answer if the server's ports are unchanged. Call {@link #prefetch} for the server first. */
    void repeatIfSame(NodeIdentity node, Instance instance, List<Attachment> former) {
        withPorts(node, instance.id(), attachments -> {
            if (attachments.equals(former)) {
                search.answer(node, new Lookup.Found(instance, Match.PROVIDER_ID));
            }
        });
    }

    private void withPorts(NodeIdentity node, String serverId, Consumer<List<Attachment>> step) {
        var unused = portsOf(serverId)
                .whenComplete((attachments, failure) -> search.attempt(List.of(node), () -> {
                    if (failure instanceof CloudException e) {
                        throw e;
                    }
                    step.accept(attachments);
                }));
    }

    private void fetch(List<String> serverIds) {
        new PortBatch(neutron, Maps.toMap(serverIds, this::portsOf)).fetch();
    }

    private void fail(List<String> serverIds, CloudException failure) {
        serverIds.forEach(id -> portsOf(id).completeExceptionally(failure));
    }

    private CompletableFuture<List<Attachment>> portsOf(String serverId) {
        return requireNonNull(byServer.get(serverId));
    }
}
