package io.nodeaddr.vsphere;

import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.http.Http;
import io.nodeaddr.cloud.http.Reply;
import io.nodeaddr.cloud.http.Request;
import java.net.URI;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLStreamException;

/** Calls the methods of vCenter's vim25 API. Arguments go in the order of its schema, since it refuses any other. */
final class Soap {
    static final String GONE = "ManagedObjectNotFound";

    private static final String ENVELOPE =
            "<e:Envelope xmlns:e=\"http://schemas.xmlsoap.org/soap/envelope/\" xmlns:xsi=\"%s\"><e:Body><%s xmlns=\"urn:vim25\">%s</%2$s></e:Body></e:Envelope>";
    private static final Pattern COOKIE = Pattern.compile("vmware_soap_session=[!-:<-~]+");
    private static final MoRef SERVICE = new MoRef("ServiceInstance", "ServiceInstance");

    private final Connection connection;
    private final Http http;
    private final CloudCalls calls;
    private final Sessions<Session> sessions;

    Soap(Connection connection, Http http, CloudCalls calls, InstantSource clock) {
        this.connection = connection;
        this.http = http;
        this.calls = calls;
        this.sessions = new Sessions<>(this::logIn, clock, http.background());
    }

    /** Views and page tokens die with their session, so all calls that share them belong in one piece of work. */
    <T> T inSession(Function<Session, T> work) {
        return sessions.use(work);
    }

    void logOut() {
        sessions.end(session -> session.call(Operation.LOG_OUT, "Logout", session.service("sessionManager")));
    }

    CloudException malformed(Operation operation) {
        return operation.malformed(connection.server());
    }

    private Session logIn() {
        Xml services =
                new Session("", Xml.ABSENT).call(Operation.LOG_IN, "RetrieveServiceContent", SERVICE.as("_this"));
        Session anonymous = new Session("", services.at("returnval"));
        String arguments = anonymous.service("sessionManager")
                + Xml.tag("userName", connection.login().user())
                + Xml.tag("password", connection.login().password());
        return calls.call(Operation.LOG_IN.metric(), Set.of("session"), () -> {
            Reply reply = anonymous.send("Login", arguments);
            anonymous.read(Operation.LOG_IN, "Login", reply, Set.of(), object -> {});
            Matcher cookie = COOKIE.matcher(String.join(";", reply.headers().getOrDefault("set-cookie", List.of())));
            if (!cookie.find()) {
                throw malformed(Operation.LOG_IN);
            }
            return new Session(cookie.group(), anonymous.services);
        });
    }

    final class Session {
        private final String cookie;
        private final Xml services;

        private Session(String cookie, Xml services) {
            this.cookie = cookie;
            this.services = services;
        }

        String version() {
            return services.at("about", "version").text();
        }

        MoRef root() {
            return known("rootFolder");
        }

        /** The first argument of a call to one of vCenter's managers. */
        String service(String name) {
            return known(name).as("_this");
        }

        Xml call(Operation operation, String method, String arguments) {
            return call(operation, method, arguments, Set.of(), object -> {});
        }

        /** Returns the response, or the fault {@link #GONE} if that is about one of the resources. */
        Xml call(Operation operation, String method, String arguments, Set<String> resources, Consumer<Xml> objects) {
            return calls.call(
                    operation.metric(),
                    resources,
                    () -> read(operation, method, send(method, arguments), resources, objects));
        }

        private MoRef known(String name) {
            return services.at(name).ref().orElseThrow(() -> malformed(Operation.LOG_IN));
        }

        private Reply send(String method, String arguments) {
            Map<String, String> headers = new HashMap<>(
                    Map.of("Content-Type", "text/xml; charset=utf-8", "SOAPAction", "\"urn:vim25/7.0.0.0\""));
            if (!cookie.isEmpty()) {
                headers.put("Cookie", cookie);
            }
            String body = ENVELOPE.formatted(XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI, method, arguments);
            return http.send(new Request("vCenter", "POST", URI.create(connection.url() + "/sdk"), headers, body));
        }

        /** An ended session can answer 200 with every property missing, or say that its view does not exist. */
        private Xml read(
                Operation operation, String method, Reply reply, Set<String> resources, Consumer<Xml> objects) {
            Supplier<CloudException> ended = () -> operation.refused(connection.server(), reply, "NotAuthenticated");
            Xml body = bodyOf(reply, object -> {
                if (object.all("missingSet")
                        .anyMatch(each -> ManagedObject.faultOf(each).equals("NotAuthenticated"))) {
                    throw ended.get();
                }
                objects.accept(object);
            });
            if (reply.isSuccess()) {
                return body.all(method + "Response").findFirst().orElseThrow(() -> malformed(operation));
            }
            Xml fault =
                    body.at("Fault", "detail").children().stream().findFirst().orElse(Xml.ABSENT);
            if (fault.type().equals(GONE) && resources.contains(fault.at("obj").text())) {
                return fault;
            }
            throw fault.type().equals(GONE) && fault.at("obj").type().equals("ContainerView")
                    ? ended.get()
                    : operation.refused(connection.server(), reply, fault.type());
        }
    }

    private static Xml bodyOf(Reply reply, Consumer<Xml> objects) {
        try {
            return Xml.read(reply.body(), objects).at("Body");
        } catch (XMLStreamException e) {
            return Xml.ABSENT;
        }
    }
}
