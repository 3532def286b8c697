package io.nodeaddr.cloudstack;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.testkit.Clouds;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.cloudstack.FakeCloudStack;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;

abstract class AgainstFakeCloudStack {
    final FakeCloudStack fake = new FakeCloudStack();
    private final List<Cloud> clouds = new ArrayList<>();

    @AfterEach
    void stop() {
        clouds.forEach(Cloud::close);
        fake.close();
    }

    /** The settings follow the fake's own in [Global]. */
    Cloud connect(String settings) {
        Cloud cloud = Clouds.connect(new CloudStackProvider(), fake.conf() + settings, Map.of());
        clouds.add(cloud);
        return cloud;
    }

    Lookup find(NodeIdentity node) {
        return Clouds.find(connect(""), node);
    }

    NodeIdentity byId(Machine machine) {
        return new NodeIdentity(machine.name(), fake.providerId(machine), "");
    }

    List<Machine> fleet(int size) {
        return IntStream.range(0, size).mapToObj(Machine::worker).map(fake::add).toList();
    }

    List<String> commands() {
        return fake.requests().stream().map(request -> request.first("command")).toList();
    }
}
