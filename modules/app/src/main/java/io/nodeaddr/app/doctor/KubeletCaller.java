package io.nodeaddr.app.doctor;

import io.nodeaddr.app.terminal.Terminal;
import io.nodeaddr.controller.kube.ClusterException;
import io.nodeaddr.controller.kube.KubeReader;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** Asks many kubelets at once through the API server's node proxy. */
record KubeletCaller(KubeReader cluster, Terminal terminal) {
    /** With these, 500 kubelets that never answer take about half a minute. */
    private static final int AT_ONCE = 128;

    private static final Duration TIMEOUT = Duration.ofSeconds(8);

    /** Stops after a few refusals, so that a missing right does not fill the audit log with one for each Node. */
    private static final int MOST_REFUSALS = 8;

    Map<String, KubeletCall> call(List<String> nodes) {
        ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
        Map<String, KubeletCall> calls = new ConcurrentSkipListMap<>();
        AtomicInteger refusals = new AtomicInteger();
        AtomicInteger done = new AtomicInteger();
        try {
            CompletableFuture.allOf(nodes.stream()
                            .map(node -> CompletableFuture.runAsync(
                                    () -> {
                                        if (refusals.get() < MOST_REFUSALS) {
                                            KubeletCall call = call(node);
                                            calls.put(node, call);
                                            refusals.addAndGet(call.outcome() == KubeletCall.Outcome.FORBIDDEN ? 1 : 0);
                                            terminal.progress("Asking the kubelets: %d of %d"
                                                    .formatted(done.incrementAndGet(), nodes.size()));
                                        }
                                    },
                                    threads))
                            .toArray(CompletableFuture<?>[]::new))
                    .join();
        } finally {
            threads.shutdownNow();
        }
        return calls;
    }

    private KubeletCall call(String node) {
        try {
            return KubeletCall.of(cluster.callKubelet(node, TIMEOUT), TIMEOUT);
        } catch (ClusterException e) {
            return new KubeletCall(KubeletCall.Outcome.NOT_TRIED, e.getMessage());
        }
    }
}
