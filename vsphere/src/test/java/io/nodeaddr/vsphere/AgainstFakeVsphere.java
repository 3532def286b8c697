package io.nodeaddr.vsphere;

import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.testkit.Clouds;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.vsphere.FakeVsphere;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** A fake vCenter for each test, and the clouds that the test connected to it. */
abstract class AgainstFakeVsphere {
    final FakeVsphere fake = new FakeVsphere();
    private final List<Cloud> clouds = new ArrayList<>();

    @AfterEach
    void stop() {
        clouds.forEach(Cloud::close);
        fake.close();
    }

    Cloud connect() {
        return connect(fake.conf());
    }

    Cloud connect(String conf) {
        Cloud cloud = Clouds.connect(new VsphereProvider(), conf, fake.environment());
        clouds.add(cloud);
        return cloud;
    }

    NodeIdentity byId(Machine machine) {
        return new NodeIdentity(machine.name(), fake.providerId(machine), "");
    }

    List<NodeIdentity> fleet(int size) {
        return IntStream.range(1, size + 1)
                .mapToObj(Machine::worker)
                .map(fake::add)
                .map(this::byId)
                .toList();
    }

    /** Among many others, a Node is found in the list. Alone, it is asked for singly. */
    Lookup findAmong(int others, NodeIdentity node) {
        return Clouds.find(
                        connect(),
                        Stream.concat(fleet(others).stream(), Stream.of(node)).toList())
                .get(node);
    }

    static String causeOf(Lookup lookup) {
        assertThat(lookup).isInstanceOf(Lookup.Unknown.class);
        return ((Lookup.Unknown) lookup).cause();
    }
}
