package io.nodeaddr.azure;

import static io.nodeaddr.testkit.Clouds.find;
import static io.nodeaddr.testkit.Clouds.instanceOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Multimaps;
import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Request;
import io.nodeaddr.testkit.azure.Placement;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A Node with neither a providerID nor a systemUUID. */
class NameAloneTest extends AgainstFakeAzure {
    private static final int LARGE = ComputerNames.LARGEST_SMALL_GROUP + 1;

    @Test
    void aLargeGroupThatWasSweptIsNotListedAgain() {
        Machine flexible = fake.add(member("flex", 7), Placement.flexible("flex"));
        Cloud cloud = swept(LARGE);
        Machine standalone = fake.add(Machine.worker(LARGE));
        Machine uniform = fake.add(member("pool", 46), Placement.uniform("pool"));

        for (Machine machine : List.of(standalone, uniform, flexible)) {
            assertThat(instanceOf(find(cloud, byName(machine.name()))).providerId())
                    .isEqualTo(fake.providerId(machine));
        }
        assertThat(vmLists()).isEmpty();
    }

    @Test
    void aVmThatOnlyAListCanFindIsStillFound() {
        Cloud cloud = swept(LARGE);
        Machine machine = fake.add(member("flex", 7), Placement.flexible("flex"));

        assertThat(instanceOf(find(cloud, byName(machine.name()))).providerId()).isEqualTo(fake.providerId(machine));
        assertThat(vmLists()).hasSize(1);
    }

    @Test
    void aLookAlikeThatTheSweepSawHoldsTheNodeUntilItIsDeleted() {
        Machine lookAlike = fake.add(fake.twinOf(Machine.worker(LARGE)), Placement.flexible("flex"));
        Cloud cloud = swept(LARGE);
        fake.add(Machine.worker(LARGE));
        NodeIdentity node = byName(lookAlike.name());
        assertThat(find(cloud, node)).isInstanceOf(Lookup.Ambiguous.class);

        fake.remove(lookAlike);

        assertThat(find(cloud, node)).isInstanceOf(Lookup.Found.class);
    }

    @ParameterizedTest
    @CsvSource({"5, false", "5, true", "300, true"})
    void aNewLookAlikeHoldsTheNodeInASmallGroupOrAUniformSet(int size, boolean isUniform) {
        Cloud cloud = swept(size);
        Machine own = fake.add(member("pool", 46));
        fake.add(fake.twinOf(own), isUniform ? Placement.uniform("pool") : Placement.flexible("flex"));

        assertThat(find(cloud, byName(own.name()))).isInstanceOf(Lookup.Ambiguous.class);
    }

    @Test
    void aSystemUuidStillFindsALookAlikeThatIsNewerThanTheSweep() {
        Cloud cloud = swept(LARGE);
        Machine own = fake.add(fake.twinOf(Machine.worker(0)), Placement.flexible("flex"));

        Lookup lookup = find(cloud, new NodeIdentity(own.name(), "", own.uuid().toString()));

        assertThat(instanceOf(lookup).providerId()).isEqualTo(fake.providerId(own));
    }

    @Test
    void computerNamesExpire() {
        AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
        ComputerNames names = new ComputerNames(now::get);
        ListScope group = new ListScope("s", "g", "");
        names.put(
                group,
                Multimaps.index(
                        IntStream.range(0, LARGE)
                                .mapToObj(number -> new ResourceId("s", "g", List.of("vm-" + number)))
                                .toList(),
                        ResourceId::name));
        assertThat(names.in(group)).isPresent();

        now.set(Instant.EPOCH.plus(ComputerNames.LIFETIME));

        assertThat(names.in(group)).isEmpty();
    }

    private Cloud swept(int size) {
        Cloud cloud = connect();
        find(
                cloud,
                IntStream.range(0, size)
                        .mapToObj(number -> byId(fake.add(Machine.worker(number))))
                        .toList());
        fake.forgetRequests();
        return cloud;
    }

    private List<Request> vmLists() {
        return reads().stream()
                .filter(request -> request.path().endsWith("/virtualMachines"))
                .toList();
    }
}
