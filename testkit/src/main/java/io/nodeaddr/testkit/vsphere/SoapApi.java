package io.nodeaddr.testkit.vsphere;

import static java.util.stream.Collectors.joining;

import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.Request;
import java.io.IOException;
import java.io.StringReader;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;

/** The vim25 calls that read an inventory. Views and page tokens belong to a session, and a token works once. */
public final class SoapApi {
    private static final Set<String> REFERENCES = Set.of("parent", "resourcePool", "runtime.host");
    private static final String SERVICES = """
            <returnval><rootFolder type="Folder">group-d1</rootFolder>
            <propertyCollector type="PropertyCollector">propertyCollector</propertyCollector>
            <viewManager type="ViewManager">ViewManager</viewManager><about><version>8.0.2</version></about>
            <sessionManager type="SessionManager">SessionManager</sessionManager>
            <searchIndex type="SearchIndex">SearchIndex</searchIndex></returnval>""";

    private final Inventory inventory;
    private final List<String> login;

    /** By cookie. Each holds the objects of its views, and the rest of each list, by ID or token. */
    private final Map<String, Map<String, List<String>>> sessions = new ConcurrentHashMap<>();

    public SoapApi(Inventory inventory, String user, String password) {
        this.inventory = inventory;
        this.login = List.of(user, password);
    }

    public Set<String> sessions() {
        return sessions.keySet();
    }

    public static Reply fault(String type, String details) {
        return envelope(
                500,
                "<soapenv:Fault><faultcode>ServerFaultCode</faultcode><detail><%sFault xmlns=\"urn:vim25\" xsi:type=\"%1$s\">%s</%1$sFault></detail></soapenv:Fault>"
                        .formatted(type, details));
    }

    public static Reply response(String method, String content) {
        return envelope(200, "<%sResponse xmlns=\"urn:vim25\">%s</%1$sResponse>".formatted(method, content));
    }

    public Reply answer(Request request, int pageSize) {
        Element call = parse(request.body());
        String method = call.getLocalName();
        Map<String, List<String>> session = sessions.get(request.header("Cookie"));
        if (method.equals("RetrieveServiceContent")) {
            return response(method, SERVICES);
        } else if (method.equals("Login")) {
            return logIn(call);
        } else if (method.equals("RetrievePropertiesEx")) {
            return retrieve(call, session, pageSize);
        } else if (session == null) {
            return fault("NotAuthenticated", "");
        }
        return switch (method) {
            case "ContinueRetrievePropertiesEx" -> {
                String token = text(call, "token");
                List<String> rest = session.remove(token);
                yield rest == null
                        ? fault("InvalidArgument", "")
                        : page(method, rest, Integer.parseInt(token.replaceFirst(":.*", "")), session);
            }
            case "CreateContainerView" -> {
                String view = "view-" + UUID.randomUUID();
                session.put(view, inventory.within(text(call, "container"), text(call, "type")));
                yield response(method, Inventory.reference("returnval", view));
            }
            case "FindAllByUuid" -> found(call, "config.uuid", text(call, "uuid"));
            case "FindAllByDnsName" -> found(call, "guest.hostName", text(call, "dnsName"));
            case "DestroyView" -> done(method, session.remove(text(call, "_this")));
            case "CancelRetrievePropertiesEx" -> done(method, session.remove(text(call, "token")));
            case "Logout" -> done(method, sessions.remove(request.header("Cookie")));
            default -> fault("MethodNotFound", "");
        };
    }

    private Reply found(Element call, String property, String value) {
        return response(
                call.getLocalName(),
                inventory.vmsWith(text(call, "datacenter"), property, value).stream()
                        .map(id -> Inventory.reference("returnval", id))
                        .collect(joining()));
    }

    private static Reply done(String method, @Nullable Object removed) {
        return removed == null ? fault("InvalidArgument", "") : response(method, "");
    }

    private Reply logIn(Element call) {
        if (!login.equals(List.of(text(call, "userName"), text(call, "password")))) {
            return fault("InvalidLogin", "");
        }
        String cookie = "vmware_soap_session=\"" + UUID.randomUUID() + "\"";
        sessions.put(cookie, new ConcurrentHashMap<>());
        return response("Login", "<returnval/>").withHeader("Set-Cookie", cookie + "; Path=/; HttpOnly; Secure;");
    }

    /** Without a session it still answers 200, with every property missing. */
    private Reply retrieve(Element call, @Nullable Map<String, List<String>> session, int pageSize) {
        Map<String, List<String>> own = session == null ? new HashMap<>() : session;
        Map<String, String> rows = new LinkedHashMap<>();
        for (Element spec : all(call, "specSet")) {
            List<String> paths =
                    all(spec, "pathSet").stream().map(Element::getTextContent).toList();
            for (Element start : all(spec, "objectSet")) {
                String first = text(start, "obj");
                if (!own.containsKey(first) && inventory.properties(first).isEmpty()) {
                    return fault("ManagedObjectNotFound", Inventory.reference("obj", first));
                }
                for (String id : own.getOrDefault(
                        first, reached(first, text(start, "path").equals("parent")))) {
                    inventory.properties(id).ifPresent(values -> rows.put(id, row(id, values, paths, session != null)));
                }
            }
        }
        int size = Math.min(pageSize, Integer.parseInt(text(call, "maxObjects")));
        return page(call.getLocalName(), List.copyOf(rows.values()), size, own);
    }

    private List<String> reached(String first, boolean upwards) {
        return Stream.iterate(
                        first,
                        id -> !id.isEmpty(),
                        id -> upwards ? inventory.properties(id).orElseThrow().getOrDefault("parent", "") : "")
                .toList();
    }

    private static String row(String id, Map<String, String> values, List<String> paths, boolean loggedIn) {
        StringBuilder row = new StringBuilder("<objects>" + Inventory.reference("obj", id));
        for (String path : paths) {
            String value = values.getOrDefault(path, "");
            if (!loggedIn || value.equals(Inventory.WITHHELD)) {
                row.append("<missingSet><path>%s</path><fault><fault xsi:type=\"%s\"/></fault></missingSet>"
                        .formatted(path, loggedIn ? "NoPermission" : "NotAuthenticated"));
            } else if (!value.isEmpty()) {
                String val = REFERENCES.contains(path) ? Inventory.reference("val", value) : "<val>" + value + "</val>";
                row.append("<propSet><name>" + path + "</name>" + val + "</propSet>");
            }
        }
        return row + "</objects>";
    }

    private static Reply page(String method, List<String> rows, int size, Map<String, List<String>> session) {
        List<String> page = rows.subList(0, Math.min(size, rows.size()));
        String next = "";
        if (rows.size() > size) {
            String token = size + ":" + UUID.randomUUID();
            session.put(token, rows.subList(size, rows.size()));
            next = "<token>" + token + "</token>";
        }
        return response(method, page.isEmpty() ? "" : "<returnval>" + next + String.join("", page) + "</returnval>")
                .listing(page.size());
    }

    private static Reply envelope(int status, String body) {
        return Reply.of(
                status,
                "text/xml; charset=utf-8",
                "<soapenv:Envelope xmlns:soapenv=\"http://schemas.xmlsoap.org/soap/envelope/\" xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\"><soapenv:Body>"
                        + body + "</soapenv:Body></soapenv:Envelope>");
    }

    private static Element parse(String request) {
        try {
            return (Element) DocumentBuilderFactory.newDefaultNSInstance()
                    .newDocumentBuilder()
                    .parse(new InputSource(new StringReader(request)))
                    .getElementsByTagNameNS("urn:vim25", "*")
                    .item(0);
        } catch (IOException | SAXException | ParserConfigurationException e) {
            throw new IllegalArgumentException("the request is not XML", e);
        }
    }

    private static List<Element> all(Element parent, String name) {
        var found = parent.getElementsByTagName(name);
        return IntStream.range(0, found.getLength())
                .mapToObj(index -> (Element) found.item(index))
                .toList();
    }

    private static String text(Element parent, String name) {
        return all(parent, name).stream()
                .findFirst()
                .map(Element::getTextContent)
                .orElse("");
    }
}
