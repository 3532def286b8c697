package io.nodeaddr.openstack;

import static io.nodeaddr.testkit.Clouds.instanceOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.testkit.Clouds;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.Request;
import io.nodeaddr.testkit.openstack.FakeOpenStack;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** One fake OpenStack for a test class, emptied before each test. */
final class Rig implements BeforeEachCallback, AfterAllCallback {
    final FakeOpenStack fake = new FakeOpenStack();

    @Override
    public void beforeEach(ExtensionContext context) {
        fake.heal();
        fake.pageSize(1000);
        fake.forgetRequests();
        List.copyOf(fake.machines()).forEach(fake::remove);
    }

    @Override
    public void afterAll(ExtensionContext context) {
        fake.close();
    }

    static ConfFile parse(String conf) {
        return ConfFile.parse("cloud.conf", conf.getBytes(UTF_8));
    }

    static OpenStackConfig read(ConfFile file) {
        return OpenStackConfig.read(file, new Environment(Map.of()));
    }

    static Cloud connect(String conf, Map<String, String> environment) {
        return Clouds.connect(new OpenStackProvider(), conf, environment);
    }

    /** The login that would be sent, in few words: {@code password user{id=u password=p} project{id=1}}. */
    static String login(OpenStackConfig config) {
        JsonNode auth =
                JsonMapper.shared().valueToTree(config.connection().login().body());
        String method = auth.at("/identity/methods/0").asString();
        return (method + " " + words(auth.get("identity").get(method)) + " " + words(auth.path("scope"))).strip();
    }

    private static String words(JsonNode object) {
        return object.properties().stream()
                .sorted(Map.Entry.comparingByKey())
                .map(field -> field.getKey()
                        + (field.getValue().isObject()
                                ? "{" + words(field.getValue()) + "}"
                                : "=" + field.getValue().asString()))
                .collect(Collectors.joining(" "));
    }

    Cloud connect() {
        return connect(fake.conf(), Map.of());
    }

    Lookup find(NodeIdentity node) {
        return Clouds.find(connect(), node);
    }

    Instance instance(Machine machine) {
        return instanceOf(find(byId(machine)));
    }

    NodeIdentity byId(Machine machine) {
        return new NodeIdentity(machine.name(), fake.providerId(machine), "");
    }

    List<Machine> fleet(int size) {
        return IntStream.range(0, size).mapToObj(Machine::worker).map(fake::add).toList();
    }

    List<Request> requestsTo(String part) {
        return fake.requests().stream()
                .filter(request -> request.path().contains(part))
                .toList();
    }

    /** Answers the requests whose target has {@code part} with this. */
    void replace(String part, Reply instead) {
        fake.fault((request, reply) -> request.target().contains(part) ? instead : reply);
    }

    /** Changes each object in a reply whose {@code field} has this value. */
    void edit(String field, String value, Consumer<ObjectNode> change) {
        fake.fault((request, reply) -> {
            JsonNode body = JsonMapper.shared().readTree(reply.body());
            body.findParents(field).stream()
                    .filter(object -> object.get(field).asString("").equals(value))
                    .forEach(object -> change.accept((ObjectNode) object));
            return new Reply(reply.status(), reply.headers(), body.toString(), reply.items(), reply.delay());
        });
    }

    static String causeOf(Lookup lookup) {
        assertThat(lookup).isInstanceOf(Lookup.Unknown.class);
        return ((Lookup.Unknown) lookup).cause();
    }
}
