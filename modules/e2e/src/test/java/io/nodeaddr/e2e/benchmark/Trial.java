package io.nodeaddr.e2e.benchmark;

import com.google.common.util.concurrent.Uninterruptibles;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.nodeaddr.e2e.rig.Account;
import io.nodeaddr.e2e.rig.Audit.Call;
import io.nodeaddr.e2e.rig.Replica;
import io.nodeaddr.e2e.rig.Wait;
import io.nodeaddr.testkit.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One process's life: start-up, later joins, drift, sweeps and heartbeats, each measured while nothing else happens. */
final class Trial {
    private static final int SAMPLES = 9;

    private final Site site;
    private final Figures figures;
    private final Account account;
    private final KubernetesClient kubelets;
    private final Patches patches;
    private Replica replica;
    private Footprint footprint;
    private int joined;
    private int drifted;

    Trial(Site site, Figures figures) {
        this.site = site;
        this.figures = figures;
        account = site.lab.accounts().withRoles("controller");
        // The fence lets a kubelet change the addresses, so that is how they drift.
        kubelets = site.lab.plane().client(config -> {
            config.setImpersonateUsername("benchmark");
            config.setImpersonateGroups("system:nodes", "system:masters");
        });
        patches = new Patches(kubelets, "benchmark");
    }

    void run() throws IOException, InterruptedException {
        startUp();
        figures.seconds("later_join", median(this::laterJoin)).seconds("drift_repair", median(this::drift));
        sweep();
        figures.seconds("join_by_name_alone", joinByNameAlone());
        joinDuringSweep();
        heartbeats();
        figures.mebibytes("peak_rss", footprint.peakResidentBytes()).seconds("total_cpu", footprint.cpu());
        site.probes().addTo(figures);
        replica.stop();
        kubelets.close();
    }

    private void startUp() {
        CompletableFuture<Long> firstCall = nextCloudCall();
        long start = System.nanoTime();
        Duration took = site.timeUntilRight(site.workers, () -> {
            replica = site.run(account, "24h");
            replica.process().awaitLog("Starting nodeaddr");
        });
        footprint = new Footprint(replica.process().handle());
        figures.seconds("all_schedulable", took)
                .seconds("first_cloud_call", Duration.ofNanos(firstCall.join() - start))
                .put("cloud_calls", site.cloud.requests().size())
                .put("node_writes", nodeWrites())
                .seconds("start_up_cpu", footprint.cpu());
        replica.awaitStatus("/readyz", 200);
    }

    /** After a pause, since nodeaddr batches Nodes that join in a burst. */
    private Duration laterJoin() {
        Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(1));
        return join();
    }

    private Duration join() {
        Machine machine = site.worker(site.workers.size() + joined++);
        return site.timeUntilRight(List.of(machine), () -> site.join(machine));
    }

    private Duration joinByNameAlone() {
        Machine machine = site.worker(site.workers.size() + joined++);
        return site.timeUntilRight(List.of(machine), () -> site.join(machine, ""));
    }

    /** Another Node each time, since a second overwrite of one Node is repaired slowly on purpose. */
    private Duration drift() {
        Machine machine = site.workers.get(drifted++);
        return site.timeUntilRight(
                List.of(machine), () -> patches.setInternalIp(site.cloud.nodeName(machine), "192.0.2.1", Map.of()));
    }

    private void sweep() throws IOException {
        long writes = nodeWrites();
        site.cloud.forgetRequests();
        long start = startSweep();
        awaitSweep(start);
        figures.put("sweep_cloud_calls", site.cloud.requests().size()).put("sweep_node_writes", nodeWrites() - writes);
    }

    private void joinDuringSweep() throws IOException, InterruptedException {
        long start = startSweep();
        figures.seconds("join_during_sweep", join()).put("join_ended_before_sweep", !hasSweptSince(start));
        awaitSweep(start);
    }

    /** A reload starts the same sweep as the timer does. Returns the time of its first cloud call. */
    private long startSweep() throws IOException {
        CompletableFuture<Long> firstCall = nextCloudCall();
        Files.writeString(site.lab.confFile(site.cloud), "\n# changed\n", StandardOpenOption.APPEND);
        return firstCall.orTimeout(2, TimeUnit.MINUTES).join();
    }

    private void awaitSweep(long start) {
        Wait.patiently().pollInterval(Duration.ofSeconds(1)).until(() -> hasSweptSince(start));
    }

    private boolean hasSweptSince(long start) throws IOException, InterruptedException {
        double elapsed = (System.nanoTime() - start) / 1e9;
        return replica.metric("nodeaddr_last_good_sweep_age_seconds") < elapsed;
    }

    private void heartbeats() {
        site.cloud.forgetRequests();
        Duration cpu = footprint.cpu();
        String heartbeat = """
                {"status": {"conditions": [{"type": "Ready", "status": "True", "lastHeartbeatTime": "%s"}]}}
                """.formatted(Instant.now());
        site.forEachWorker(machine -> patches.send(site.cloud.nodeName(machine) + "/status", heartbeat));
        drift(); // a watch is in order, so this repair shows that every heartbeat was read
        figures.seconds("heartbeats_cpu", footprint.cpu().minus(cpu))
                .put("heartbeats_cloud_calls", site.cloud.requests().size());
    }

    private CompletableFuture<Long> nextCloudCall() {
        CompletableFuture<Long> time = new CompletableFuture<>();
        site.cloud.fault((request, reply) -> {
            time.complete(System.nanoTime());
            return Site.slow(reply);
        });
        return time;
    }

    private long nodeWrites() {
        return site.lab.callsBy(account).filter(Call::writesNode).count();
    }

    private static Duration median(Supplier<Duration> sample) {
        return Stream.generate(sample).limit(SAMPLES).sorted().toList().get(SAMPLES / 2);
    }
}
