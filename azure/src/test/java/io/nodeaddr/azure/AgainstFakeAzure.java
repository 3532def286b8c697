package io.nodeaddr.azure;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.testkit.Clouds;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Machine.Port;
import io.nodeaddr.testkit.Request;
import io.nodeaddr.testkit.azure.FakeAzure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** A fake cloud for each test. */
abstract class AgainstFakeAzure {
    final FakeAzure fake = new FakeAzure();
    final Map<String, String> variables = new HashMap<>(fake.environment());
    private final List<Cloud> clouds = new ArrayList<>();

    @AfterEach
    void stop() {
        clouds.forEach(Cloud::close);
        fake.close();
    }

    /** These members of the JSON object override the fake's own. */
    Cloud connect(String... members) {
        String more = Stream.of(members).map(member -> ", " + member).collect(Collectors.joining());
        Cloud cloud = Clouds.connect(new AzureProvider(), fake.conf().replace("\n}", more + "}"), variables);
        clouds.add(cloud);
        return cloud;
    }

    NodeIdentity byId(Machine machine) {
        return new NodeIdentity(fake.nodeName(machine), fake.providerId(machine), "");
    }

    static NodeIdentity byName(String name) {
        return new NodeIdentity(name, "", "");
    }

    /** A worker with a public address, named as a uniform scale set would. */
    static Machine member(String prefix, int number) {
        List<Port> ports = Machine.worker(number).ports();
        Port first = ports.get(0).withPublic(ports.get(0).addresses().get(0).replace("192.168.", "198.18."));
        return Machine.named(
                prefix + "%6s".formatted(Integer.toString(number, 36)).replace(' ', '0'), first, ports.get(1));
    }

    List<Request> reads() {
        return fake.requests().stream()
                .filter(request -> !fake.isLogin(request))
                .toList();
    }

    Request lastLogin() {
        return Iterables.getLast(fake.requests().stream().filter(fake::isLogin).toList());
    }

    static String causeOf(Lookup lookup) {
        assertThat(lookup).isInstanceOf(Lookup.Unknown.class);
        return ((Lookup.Unknown) lookup).cause();
    }
}
