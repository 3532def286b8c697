package io.nodeaddr.controller;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.controller.fake.FakeCluster;
import io.nodeaddr.controller.fake.Rig;
import io.nodeaddr.controller.node.EventReason;
import io.nodeaddr.core.model.NodeState;
import org.junit.jupiter.api.Test;

/** Writes that the API server accepts, and that do not last. */
class UndoneWritesTest {
    private static final String ZONE = "topology.kubernetes.io/zone";

    private final Rig rig = new Rig();

    @Test
    void aLabelThatAdmissionRewritesIsWrittenMoreSlowlyEachTime() {
        rig.cluster.admission = (old, patched) -> FakeCluster.withLabel(patched, ZONE, "rack-7");
        rig.join(1);
        rig.start();
        rig.run(ofMinutes(10));

        assertThat(rig.cluster.attempts).hasSizeBetween(10, 14);
        assertThat(rig.nodesThatAre("overwritten")).isOne();
        assertThat(rig.messages(EventReason.SYNCED)).hasSize(1);
        assertThat(rig.messages(EventReason.WRITE_UNDONE))
                .singleElement()
                .asString()
                .contains(ZONE + "=zone-1", "remove the beta label");

        rig.cluster.label("n1", "failure-domain.beta.kubernetes.io/zone", null);
        rig.run(ofSeconds(1));
        assertThat(rig.nodesThatAre("settled")).isOne();
    }

    @Test
    void aNodeWhoseTaintAdmissionKeepsIsNotCalledInitialisedUntilItIs() {
        rig.cluster.admission =
                (old, it) -> new NodeState(it.identity(), it.addresses(), it.labels(), it.annotations(), true, false);
        rig.join(1);
        rig.start();
        rig.run(ofMinutes(5));
        assertThat(rig.cluster.attempts).hasSizeBetween(15, 20);
        assertThat(rig.messages(EventReason.SYNCED)).isEmpty();
        assertThat(rig.messages(EventReason.WRITE_UNDONE))
                .singleElement()
                .asString()
                .contains("uninitialized taint");

        rig.cluster.admission = (old, patched) -> patched;
        rig.run(ofSeconds(31));

        assertThat(rig.messages(EventReason.SYNCED)).hasSize(1);
    }

    @Test
    void anotherWriterOfALabelIsNotFoughtAndDelaysNoAddressRepair() {
        rig.startWith(1);
        for (int i = 0; i < 600; i++) {
            rig.cluster.label("n1", ZONE, "rack-7");
            rig.run(ofSeconds(1));
        }
        assertThat(rig.cluster.writes).hasSizeBetween(8, 12);
        assertThat(rig.messages(EventReason.WRITE_UNDONE)).hasSize(1);

        rig.cluster.overwrite("n1", "other", "172.16.0.1");
        rig.run(ofMillis(100));
        assertThat(rig.internalIp("n1")).isEqualTo("10.1.0.1");

        rig.run(ofMinutes(5));
        assertThat(rig.node("n1").labels()).containsEntry(ZONE, "zone-1");
    }

    @Test
    void movesThatAdmissionHeldUpKeepTheirPaceOnceItLetsThemThrough() {
        rig.movesPerMinute = 1;
        rig.startWith(20);
        rig.cluster.admission = (old, patched) -> old;
        rig.select("b");
        rig.run(ofMinutes(30));

        rig.cluster.admission = (old, patched) -> patched;
        rig.run(ofMinutes(6));

        assertThat(rig.counter("nodeaddr.moves")).isBetween(5, 7);
    }

    @Test
    void aMoveThatAdmissionUndoesIsToldOfOnlyWhenItGetsThrough() {
        rig.startWith(1);
        rig.cluster.admission = (old, patched) -> old;
        rig.select("b");
        rig.run(ofMinutes(9));
        assertThat(rig.cluster.attempts).hasSizeBetween(8, 12);
        assertThat(rig.cluster.events).singleElement().satisfies(event -> {
            assertThat(event.reason()).isEqualTo("WriteUndone");
            assertThat(event.message()).contains("the addresses");
        });

        rig.cluster.admission = (old, patched) -> patched;
        rig.run(ofMinutes(5));

        assertThat(rig.messages(EventReason.MOVED))
                .singleElement()
                .asString()
                .startsWith("The first InternalIP moved from 10.1.0.1 to 10.2.0.1.");
    }
}
