package io.nodeaddr.openstack;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.lookup.ListOrGet;
import io.nodeaddr.cloud.lookup.ReplacedInstances;
import io.nodeaddr.cloud.lookup.Search;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Network;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.core.model.Setting;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** One project in one region. */
final class OpenStackCloud implements Cloud {
    private final Keystone keystone;
    private final Nova nova;
    private final Neutron neutron;
    private final ProviderIds providerIds;
    private final InstanceMapper mapper;
    private final KnownServers known;

    OpenStackCloud(OpenStackConfig config, String nameTag, CloudCalls calls, InstantSource clock) {
        keystone = new Keystone(config.connection(), calls, clock);
        nova = new Nova(keystone);
        neutron = new Neutron(
                keystone, config.traits().routerId().map(Setting::value).orElse(""));
        providerIds = config.providerIds();
        mapper = new InstanceMapper(providerIds, neutron, nameTag);
        known = new KnownServers(nova, providerIds);
    }

    @Override
    public void sweep(Set<NodeIdentity> nodes, BiConsumer<NodeIdentity, Lookup> answer) {
        Set<NodeIdentity> unconfirmed = ConcurrentHashMap.newKeySet();
        Search.run(
                nodes,
                (node, lookup) -> {
                    if (lookup instanceof Lookup.Found) {
                        answer.accept(node, lookup);
                    } else {
                        unconfirmed.add(node);
                    }
                },
                ListOrGet.parallelism(nodes.size()),
                search -> known.repeatUnchanged(nodes, portsFor(search)));
        find(unconfirmed, answer);
    }

    @Override
    public void find(Set<NodeIdentity> nodes, BiConsumer<NodeIdentity, Lookup> answer) {
        known.forget(nodes); // so that no later sweep repeats an answer older than this search
        ReplacedInstances.find(
                nodes, answer, providerId -> providerIds.serverId(providerId).isPresent(), this::search);
    }

    private void search(Set<NodeIdentity> nodes, BiConsumer<NodeIdentity, Lookup> answer) {
        // At least two, so that a joining Node's ports are fetched beside its server.
        Search.run(nodes, answer, Math.max(2, ListOrGet.parallelism(nodes.size())), search -> {
            keystone.logIn(); // so that a login that fails is tried once, and not by each step
            new ServerSource(search, nova, portsFor(search), providerIds).start(nodes);
        });
    }

    private PortFetcher portsFor(Search search) {
        return new PortFetcher(search, nova, neutron, mapper, known);
    }

    @Override
    public String logIn() {
        return keystone.logIn();
    }

    @Override
    public List<Permission> checkPermissions() {
        return Stream.concat(nova.checkPermissions().stream(), neutron.checkPermissions().stream())
                .toList();
    }

    @Override
    public List<Network> networks() {
        return neutron.allNetworks();
    }

    @Override
    public List<String> warnings() {
        return keystone.warnings();
    }

    @Override
    public void expireCaches() {
        nova.expireCaches();
        neutron.expireCaches();
    }

    @Override
    public void close() {
        keystone.close();
    }
}
