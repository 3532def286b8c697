package io.nodeaddr.vsphere;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.http.Http;
import io.nodeaddr.cloud.lookup.BatchCache;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Network;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The configured datacenters of one vCenter. */
final class Vcenter implements AutoCloseable {
    private static final Collector.Query<Vm> VMS =
            new Collector.Query<>(Operation.LIST_VMS, "VirtualMachine", Vm.PROPERTIES, Vm::of);
    private static final Collector.Query<Vm> NAMES =
            new Collector.Query<>(Operation.LIST_VM_NAMES, "VirtualMachine", List.of("name", "guest.hostName"), Vm::of);
    private static final Collector.Query<Vm> GIVEN_VMS =
            new Collector.Query<>(Operation.GET_VMS, "VirtualMachine", Vm.PROPERTIES, Vm::of);
    private static final Collector.Query<Hardware> HARDWARE =
            new Collector.Query<>(Operation.GET_DEVICES, "VirtualMachine", Hardware.PROPERTIES, Hardware::of);
    private static final Collector.Query<Entity> DATACENTERS =
            new Collector.Query<>(Operation.LIST_DATACENTERS, "Datacenter", List.of("name"), Entity::of);
    private static final Collector.Query<Entity> NETWORKS =
            new Collector.Query<>(Operation.LIST_NETWORKS, "Network", List.of("name"), Entity::of);
    private static final Collector.Query<Entity> ANCESTORS =
            new Collector.Query<>(Operation.GET_ANCESTORS, "ManagedEntity", Entity.PROPERTIES, Entity::of);

    private final Connection connection;
    private final Http http;
    private final Soap soap;
    private final Collector collector;
    private final Tags tags;
    private final BatchCache<List<String>, Datacenters> datacenters = BatchCache.blocking(unused -> this::resolve);
    private final BatchCache<Ref, List<Entity>> lineages = BatchCache.blocking(this::climb);

    Vcenter(Connection connection, CloudCalls calls, InstantSource clock) {
        this.connection = connection;
        this.http = new Http(connection.transport());
        this.soap = new Soap(connection, http, calls, clock);
        this.collector = new Collector(soap);
        this.tags = new Tags(connection, http, calls, clock);
    }

    Connection connection() {
        return connection;
    }

    Tags tags() {
        return tags;
    }

    /** Throws unless at least one can be searched. */
    Datacenters datacenters() {
        List<String> names = connection.datacenters();
        return names.isEmpty()
                ? new Datacenters(List.of(soap.inSession(Soap.Session::root)), Optional.empty())
                : datacenters.get(names);
    }

    /** Makes sure of a session and of a datacenter, and says who is logged in to what. */
    String logIn() {
        String reserve = datacenters().problem().isPresent() ? ", where not every datacenter was found" : "";
        return "user %s in %s (version %s)%s"
                .formatted(
                        Text.quote(connection.login().user()),
                        this,
                        Text.quote(soap.inSession(Soap.Session::version)),
                        reserve);
    }

    /** Says whether the last page was read. A VM may come twice. */
    boolean listVms(Predicate<List<Vm>> wantsMore) {
        return list(VMS, containers(), wantsMore);
    }

    /** vCenter cannot search by a VM's name. Without addresses, each VM has its name and host name alone. */
    void listNames(boolean withAddresses, Consumer<Vm> each) {
        forEach(withAddresses ? VMS : NAMES, containers(), each);
    }

    List<Vm> withUuid(String uuid) {
        List<Ref> found = new ArrayList<>();
        for (Ref container : containers()) {
            String arguments = (connection.datacenters().isEmpty() ? "" : container.as("datacenter"))
                    + Xml.tag("uuid", uuid)
                    + Xml.tag("vmSearch", "true");
            soap.inSession(session -> session.call(
                            Operation.FIND_VM,
                            "FindAllByUuid",
                            session.service("searchIndex") + arguments,
                            Set.of(uuid),
                            object -> {}))
                    .all("returnval")
                    .forEach(vm -> found.add(vm.ref().orElseThrow(() -> soap.malformed(Operation.FIND_VM))));
        }
        return vms(found);
    }

    List<Vm> vms(Collection<Ref> refs) {
        return List.copyOf(collector.get(GIVEN_VMS, refs).values());
    }

    /** Leaves out a VM that has been deleted since it was read. */
    Map<Ref, Hardware> hardware(List<Vm> vms) {
        Map<Ref, List<String>> needs = new HashMap<>();
        Map<Ref, Hardware> all = new HashMap<>();
        vms.forEach(vm -> needs.put(vm.ref(), Hardware.neededFor(vm)));
        Maps.filterValues(needs, List::isEmpty).keySet().forEach(vm -> all.put(vm, Hardware.NOT_NEEDED));
        all.putAll(collector.get(
                HARDWARE, Sets.difference(needs.keySet(), all.keySet()), vm -> requireNonNull(needs.get(vm))));
        return all;
    }

    /** Each object with all above it, from the bottom up. One that has been deleted has none. */
    Function<Ref, List<Entity>> lineages(Collection<Ref> objects) {
        return lineages.getAll(objects);
    }

    List<Network> networks() {
        List<Network> networks = new ArrayList<>();
        forEach(NETWORKS, containers(), network -> networks.add(Entity.network(network.name())));
        return networks;
    }

    void expireCaches() {
        datacenters.clear();
        lineages.clear();
        tags.expireCaches();
    }

    @Override
    public void close() {
        soap.logOut();
        tags.logOut();
        http.close();
    }

    @Override
    public String toString() {
        List<String> names = connection.datacenters();
        return (names.isEmpty() ? "" : Text.printable("datacenter " + Text.list(names)) + " of ") + "vCenter "
                + connection.server();
    }

    private List<Ref> containers() {
        return datacenters().containers();
    }

    private Datacenters resolve(List<String> names) {
        List<Ref> root = List.of(soap.inSession(Soap.Session::root));
        Map<Ref, String> all = new HashMap<>();
        forEach(DATACENTERS, root, each -> all.put(each.ref(), each.name()));
        return Datacenters.resolve(
                connection,
                all,
                lineages(names.stream().anyMatch(name -> name.contains("/")) ? all.keySet() : Set.of()));
    }

    private Function<Ref, List<Entity>> climb(List<Ref> objects) {
        Map<Ref, Entity> all = collector.get(ANCESTORS, objects);
        return object -> Stream.iterate(
                        Optional.ofNullable(all.get(object)),
                        Optional::isPresent,
                        below -> below.flatMap(Entity::parent).map(all::get))
                .limit(all.size())
                .flatMap(Optional::stream)
                .toList();
    }

    private <T> boolean list(Collector.Query<T> query, List<Ref> containers, Predicate<List<T>> wantsMore) {
        return containers.stream()
                .allMatch(container -> collector.list(
                        query, container, page -> wantsMore.test(Lists.transform(page, Map.Entry::getValue))));
    }

    private <T> void forEach(Collector.Query<T> query, List<Ref> containers, Consumer<T> action) {
        list(query, containers, page -> {
            page.forEach(action);
            return true;
        });
    }
}
