package io.nodeaddr.vsphere;

import static java.util.stream.Collectors.joining;

import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.lookup.Pages;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Reads properties through vCenter's property collector: of all objects in a container, or of given ones. */
final class PropertyCollector {
    private static final String INTO_VIEW =
            "<skip>true</skip><selectSet xsi:type=\"TraversalSpec\"><type>ContainerView</type><path>view</path></selectSet>";
    private static final String UPWARDS =
            "<skip>false</skip><selectSet xsi:type=\"TraversalSpec\"><name>up</name><type>ManagedEntity</type><path>parent</path><skip>false</skip><selectSet><name>up</name></selectSet></selectSet>";

    /** A page is about a megabyte of VMs, and may hold more objects where each has fewer properties. */
    private static final int PROPERTIES_IN_A_PAGE = 500 * Vm.PROPERTIES.size();

    private final Soap soap;

    PropertyCollector(Soap soap) {
        this.soap = soap;
    }

    /** Passes on each page, and starts again if the session ends. Returns whether the last page was read. */
    <T> boolean list(Query<T> query, MoRef container, Predicate<List<Map.Entry<MoRef, T>>> wantsMore) {
        return soap.inSession(session -> {
            String arguments = session.service("viewManager")
                    + container.as("container")
                    + Xml.tag("type", query.type())
                    + Xml.tag("recursive", "true");
            MoRef view = session.call(query.operation(), "CreateContainerView", arguments)
                    .at("returnval")
                    .ref()
                    .orElseThrow(() -> soap.malformed(query.operation()));
            Retrieval<T> retrieval = new Retrieval<>(session, query, Set.of());
            try {
                return retrieval.read(spec(query.type(), query.paths(), List.of(view), INTO_VIEW), wantsMore);
            } finally {
                retrieval.tidy("DestroyView", view.as("_this"));
            }
        });
    }

    /** Leaves out an object that has been deleted. An {@link Operation#GET_ANCESTORS} also returns their ancestors. */
    <T> Map<MoRef, T> get(Query<T> query, Collection<MoRef> objects) {
        return get(query, objects, object -> query.paths());
    }

    /** The same, where not every object needs all of the query's properties. */
    <T> Map<MoRef, T> get(Query<T> query, Collection<MoRef> objects, Function<MoRef, List<String>> paths) {
        String traversal = query.operation() == Operation.GET_ANCESTORS ? UPWARDS : "";
        Set<MoRef> wanted = new LinkedHashSet<>(objects);
        Map<MoRef, T> found = new HashMap<>();
        while (!found.keySet().containsAll(wanted)) {
            String specs = wanted.stream().collect(Collectors.groupingBy(paths)).entrySet().stream()
                    .map(alike -> spec(query.type(), alike.getKey(), alike.getValue(), traversal))
                    .collect(joining());
            Set<String> ids = wanted.stream().map(MoRef::id).collect(Collectors.toSet());
            Optional<MoRef> deleted = soap.inSession(session -> {
                Retrieval<T> retrieval = new Retrieval<>(session, query, ids);
                retrieval.read(specs, page -> {
                    page.forEach(object -> found.put(object.getKey(), object.getValue()));
                    return true;
                });
                return retrieval.deleted;
            });
            if (!deleted.map(wanted::remove).orElseGet(() -> found.keySet().containsAll(wanted))) {
                throw soap.malformed(query.operation());
            }
        }
        return found;
    }

    private static String spec(String type, List<String> paths, List<MoRef> starts, String traversal) {
        return "<specSet><propSet>%s%s</propSet>%s</specSet>"
                .formatted(
                        Xml.tag("type", type),
                        paths.stream().map(path -> Xml.tag("pathSet", path)).collect(joining()),
                        starts.stream()
                                .map(start -> "<objectSet>" + start.as("obj") + traversal + "</objectSet>")
                                .collect(joining()));
    }

    /** Which properties of which type of object to read, and how to convert them. */
    record Query<T>(Operation operation, String type, List<String> paths, Function<ManagedObject, T> read) {}

    /** The pages of one request. */
    private final class Retrieval<T> {
        private final Soap.Session session;
        private final Query<T> query;
        private final Set<String> ids;
        private final String collector;
        private Optional<MoRef> deleted = Optional.empty();
        private String token = "";

        Retrieval(Soap.Session session, Query<T> query, Set<String> ids) {
            this.session = session;
            this.query = query;
            this.ids = ids;
            this.collector = session.service("propertyCollector");
        }

        boolean read(String specs, Predicate<List<Map.Entry<MoRef, T>>> wantsMore) {
            String options = "<options><maxObjects>"
                    + PROPERTIES_IN_A_PAGE / query.paths().size() + "</maxObjects></options>";
            boolean whole = Pages.read(
                    "vCenter's reply to " + query.operation(),
                    next -> next.isEmpty()
                            ? page("RetrievePropertiesEx", specs + options)
                            : page("ContinueRetrievePropertiesEx", Xml.tag("token", next)),
                    wantsMore);
            if (!whole) {
                tidy("CancelRetrievePropertiesEx", collector + Xml.tag("token", token));
            }
            return whole;
        }

        void tidy(String method, String arguments) {
            try {
                session.call(query.operation(), method, arguments);
            } catch (CloudException e) {
                // This only cleans up, and the end of the session does that too.
            }
        }

        private Pages.Page<Map.Entry<MoRef, T>> page(String method, String arguments) {
            List<Map.Entry<MoRef, T>> objects = new ArrayList<>();
            Xml reply = session.call(query.operation(), method, collector + arguments, ids, object -> {
                MoRef ref = object.at("obj").ref().orElseThrow(() -> soap.malformed(query.operation()));
                objects.add(Map.entry(ref, query.read().apply(new ManagedObject(object))));
            });
            deleted = reply.type().equals(Soap.GONE) ? reply.at("obj").ref() : Optional.empty();
            token = reply.at("returnval", "token").text();
            return new Pages.Page<>(objects, token);
        }
    }
}
