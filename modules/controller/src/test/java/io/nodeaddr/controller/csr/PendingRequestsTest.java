package io.nodeaddr.controller.csr;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.controller.fake.Rig;
import io.nodeaddr.controller.kube.RequestView;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PendingRequestsTest {
    private static final String WRONG = "10.1.0.99";

    private final Rig rig = new Rig();

    @Test
    void anApprovalSupersedesItsNodesOlderRequestsAndNoOthers() {
        rig.sweepPeriod = ofMinutes(1);
        rig.startWith(2);
        rig.request("old", "n1", WRONG);
        rig.request("neighbours", "n2", WRONG);
        rig.request("new", "n1", "10.1.0.1");
        rig.request("newer", "n1", WRONG);
        rig.run(ofHours(1));

        assertThat(pending()).isEqualTo(2);
        assertThat(rig.cluster.events)
                .filteredOn(event -> event.count() > 1)
                .extracting(event -> event.subject().name())
                .containsOnly("neighbours", "newer");
    }

    @Test
    void soDoesSomeoneElsesApprovalButNotADeletion() {
        rig.startWith(1);
        rig.request("old", "n1", WRONG);
        rig.request("deleted", "n1", WRONG);
        RequestView approved = rig.request("approved", "n1", WRONG);
        rig.cluster.requests.delete("deleted");
        rig.run(ofSeconds(1));
        assertThat(pending()).isEqualTo(2);

        rig.cluster.approveByHand(approved);
        rig.run(ofSeconds(1));

        assertThat(pending()).isZero();
    }

    @Test
    void soDoesAnApprovalFromBeforeTheStart() {
        rig.join(1);
        rig.request("old", "n1", WRONG, Instant.ofEpochSecond(1));
        rig.cluster.approveByHand(rig.request("approved", "n1", "10.1.0.1", Instant.ofEpochSecond(2)));
        rig.request("newer", "n1", WRONG, Instant.ofEpochSecond(3));

        rig.start();

        assertThat(pending()).isOne();
    }

    @Test
    void aNodesRequestsCountOnlyWhileItIsInScope() {
        rig.startWith(1);
        rig.request("csr", "n1", WRONG);
        for (boolean ignored : List.of(false, true, false)) {
            rig.cluster.ignore("n1", ignored);
            rig.run(ofMinutes(1));
            assertThat(pending()).isEqualTo(ignored ? 0 : 1);
        }
    }

    @Test
    void theNewestOfManyRequestsIsKeptThoughTheListBringsItFirst() {
        rig.join(1);
        RequestView newest = rig.request("a", "n1", "10.1.0.1", Instant.ofEpochSecond(100));
        IntStream.range(0, 50).forEach(number -> rig.request("b" + number, "n1", WRONG, Instant.ofEpochSecond(number)));

        rig.start();
        rig.run(ofMinutes(1));

        assertThat(rig.cluster.approved).containsExactly(newest);
        assertThat(pending()).isZero();
    }

    private int pending() {
        return rig.gauge("nodeaddr.serving.certs.pending");
    }
}
