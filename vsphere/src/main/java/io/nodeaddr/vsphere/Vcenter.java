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
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The configured datacenters of one vCenter. */
final class Vcenter implements AutoCloseable {
    private static final PropertyCollector.Query<Vm> VMS =
            new PropertyCollector.Query<>(Operation.LIST_VMS, "VirtualMachine", Vm.PROPERTIES, Vm::of);
    private static final PropertyCollector.Query<Vm> NAMES = new PropertyCollector.Query<>(
            Operation.LIST_VM_NAMES, "VirtualMachine", List.of("name", "guest.hostName"), Vm::of);
    private static final PropertyCollector.Query<Vm> GIVEN_VMS =
            new PropertyCollector.Query<>(Operation.GET_VMS, "VirtualMachine", Vm.PROPERTIES, Vm::of);
    private static final PropertyCollector.Query<Hardware> HARDWARE =
            new PropertyCollector.Query<>(Operation.GET_DEVICES, "VirtualMachine", Hardware.PROPERTIES, Hardware::of);
    private static final PropertyCollector.Query<ManagedEntity> DATACENTERS =
            new PropertyCollector.Query<>(Operation.LIST_DATACENTERS, "Datacenter", List.of("name"), ManagedEntity::of);
    private static final PropertyCollector.Query<ManagedEntity> NETWORKS =
            new PropertyCollector.Query<>(Operation.LIST_NETWORKS, "Network", List.of("name"), ManagedEntity::of);
    private static final PropertyCollector.Query<ManagedEntity> ANCESTORS = new PropertyCollector.Query<>(
            Operation.GET_ANCESTORS, "ManagedEntity", ManagedEntity.PROPERTIES, ManagedEntity::of);

    private final Connection connection;
    private final Http http;
    private final Soap soap;
    private final PropertyCollector collector;
    private final Tags tags;
    private final BatchCache<List<String>, Datacenters> datacenters = BatchCache.blocking(unused -> this::resolve);
    private final BatchCache<MoRef, List<ManagedEntity>> ancestors = BatchCache.blocking(this::fetchAncestors);

    Vcenter(Connection connection, CloudCalls calls, InstantSource clock) {
        this.connection = connection;
        this.http = new Http(connection.transport());
        this.soap = new Soap(connection, http, calls, clock);
        this.collector = new PropertyCollector(soap);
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

    /** Logs in if needed, checks that a datacenter resolves, and describes the login. */
    String logIn() {
        String caveat = datacenters().problem().isPresent() ? ", where not every datacenter was found" : "";
        return "user %s in %s (version %s)%s"
                .formatted(
                        Text.quote(connection.login().user()),
                        this,
                        Text.quote(soap.inSession(Soap.Session::version)),
                        caveat);
    }

    /** Returns whether the last page was read. A VM may come twice. */
    boolean listVms(Predicate<List<Vm>> wantsMore) {
        return list(VMS, containers(), wantsMore);
    }

    /** vCenter cannot search by a VM's name. Without addresses, each VM has its name and host name alone. */
    void listNames(boolean withAddresses, Consumer<Vm> each) {
        forEach(withAddresses ? VMS : NAMES, containers(), each);
    }

    List<Vm> withUuid(String uuid) {
        return searchIndex("FindAllByUuid", "uuid", uuid);
    }

    /** Windows reports its name in upper case. The index may know other names too, so each VM's own is checked. */
    List<Vm> withHostName(String name) {
        return Stream.of(name, name.toUpperCase(Locale.ROOT))
                .flatMap(spelling -> searchIndex("FindAllByDnsName", "dnsName", spelling).stream())
                .distinct()
                .filter(vm -> vm.hostName().equalsIgnoreCase(name))
                .toList();
    }

    List<Vm> vms(Collection<MoRef> refs) {
        return List.copyOf(collector.get(GIVEN_VMS, refs).values());
    }

    /** Leaves out a VM that has been deleted since it was read. */
    Map<MoRef, Hardware> hardware(List<Vm> vms) {
        Map<MoRef, List<String>> needs = new HashMap<>();
        Map<MoRef, Hardware> all = new HashMap<>();
        vms.forEach(vm -> needs.put(vm.ref(), Hardware.neededFor(vm)));
        Maps.filterValues(needs, List::isEmpty).keySet().forEach(vm -> all.put(vm, Hardware.NOT_NEEDED));
        all.putAll(collector.get(
                HARDWARE, Sets.difference(needs.keySet(), all.keySet()), vm -> requireNonNull(needs.get(vm))));
        return all;
    }

    /** Each object and its ancestors, from the bottom up. One that has been deleted has none. */
    Function<MoRef, List<ManagedEntity>> ancestors(Collection<MoRef> objects) {
        return ancestors.getAll(objects);
    }

    List<Network> networks() {
        List<Network> networks = new ArrayList<>();
        forEach(NETWORKS, containers(), network -> networks.add(ManagedEntity.network(network.name())));
        return networks;
    }

    void expireCaches() {
        datacenters.clear();
        ancestors.clear();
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

    private List<Vm> searchIndex(String method, String parameter, String value) {
        List<MoRef> found = new ArrayList<>();
        for (MoRef container : containers()) {
            String arguments = (connection.datacenters().isEmpty() ? "" : container.as("datacenter"))
                    + Xml.tag(parameter, value)
                    + Xml.tag("vmSearch", "true");
            soap.inSession(session -> session.call(
                            Operation.FIND_VM,
                            method,
                            session.service("searchIndex") + arguments,
                            Set.of(value),
                            object -> {}))
                    .all("returnval")
                    .forEach(vm -> found.add(vm.ref().orElseThrow(() -> soap.malformed(Operation.FIND_VM))));
        }
        return vms(found);
    }

    private List<MoRef> containers() {
        return datacenters().containers();
    }

    private Datacenters resolve(List<String> names) {
        List<MoRef> root = List.of(soap.inSession(Soap.Session::root));
        Map<MoRef, String> all = new HashMap<>();
        forEach(DATACENTERS, root, each -> all.put(each.ref(), each.name()));
        return Datacenters.resolve(
                connection,
                all,
                ancestors(names.stream().anyMatch(name -> name.contains("/")) ? all.keySet() : Set.of()));
    }

    private Function<MoRef, List<ManagedEntity>> fetchAncestors(List<MoRef> objects) {
        Map<MoRef, ManagedEntity> all = collector.get(ANCESTORS, objects);
        return object -> Stream.iterate(
                        Optional.ofNullable(all.get(object)),
                        Optional::isPresent,
                        below -> below.flatMap(ManagedEntity::parent).map(all::get))
                .limit(all.size())
                .flatMap(Optional::stream)
                .toList();
    }

    private <T> boolean list(PropertyCollector.Query<T> query, List<MoRef> containers, Predicate<List<T>> wantsMore) {
        return containers.stream()
                .allMatch(container -> collector.list(
                        query, container, page -> wantsMore.test(Lists.transform(page, Map.Entry::getValue))));
    }

    private <T> void forEach(PropertyCollector.Query<T> query, List<MoRef> containers, Consumer<T> action) {
        list(query, containers, page -> {
            page.forEach(action);
            return true;
        });
    }
}
