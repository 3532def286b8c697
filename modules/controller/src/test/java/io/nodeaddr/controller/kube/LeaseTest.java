package io.nodeaddr.controller.kube;

import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.controller.kube.StubApi.Reply;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Phaser;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LeaseTest {
    private final StubApi server = new StubApi();
    private final KubeApi api = server.connect();
    private final Leadership leadership = new Leadership(
            api,
            LeaseName.DEFAULT,
            "me",
            new Leadership.Timings(Duration.ofSeconds(9), Duration.ofSeconds(6), Duration.ofMillis(200)));
    private final CountDownLatch won = new CountDownLatch(1);
    private final AtomicBoolean lost = new AtomicBoolean();
    private final Semaphore renewals = new Semaphore(0);
    private volatile String stored = lease("{}");

    @AfterEach
    void stop() {
        leadership.close();
        api.close();
        server.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "{}", "{\"leaseDurationSeconds\": 15}", "{\"holderIdentity\": \"gone\"}"})
    void aLeaseThatLacksFieldsIsTaken(String spec) throws InterruptedException {
        stored = lease(spec);

        lead();

        assertThat(stored).contains("\"holderIdentity\":\"me\"");
        assertThat(leadership.mayWrite()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"GET", "PATCH"})
    void anUnansweredRequestIsRepeatedOnANewConnection(String method) throws InterruptedException {
        lead();
        List<Integer> dead = new CopyOnWriteArrayList<>();
        CountDownLatch cut = new CountDownLatch(1);

        server.answer = call -> {
            if (dead.isEmpty() && call.line().startsWith(method)) {
                server.calls.forEach(earlier -> dead.add(earlier.connection()));
                renewals.drainPermits();
                cut.countDown();
            }
            return dead.contains(call.connection()) ? Reply.NONE : serve(call);
        };

        assertThat(cut.await(1, TimeUnit.MINUTES)).isTrue();
        assertThat(renewals.tryAcquire(3, 1, TimeUnit.MINUTES)).isTrue();
        assertThat(lost).isFalse();
    }

    /** Leaves several idle connections behind, as a burst of writes does. */
    private void lead() throws InterruptedException {
        Phaser together = new Phaser(4);
        server.answer = call -> {
            together.arriveAndAwaitAdvance();
            return StubApi.EMPTY_LIST;
        };
        List<Thread> readers = Stream.generate(() -> new Thread(() -> new KubeReader(api).listNodes("")))
                .limit(4)
                .toList();
        readers.forEach(Thread::start);
        for (Thread reader : readers) {
            reader.join();
        }
        server.answer = this::serve;
        leadership.start(won::countDown, () -> lost.set(true));
        assertThat(won.await(1, TimeUnit.MINUTES)).isTrue();
    }

    private Reply serve(StubApi.Call call) {
        if (call.line().startsWith("PATCH")) {
            stored = call.body();
            renewals.release();
        }
        return new Reply(200, stored);
    }

    private static String lease(String spec) {
        return """
                {"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "spec": %s,
                 "metadata": {"name": "nodeaddr", "namespace": "kube-system", "resourceVersion": "1"}}""".formatted(spec);
    }
}
