package io.nodeaddr.cloud.lookup;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * One run of {@link Cloud#find}. Whatever its steps do, each Node gets exactly one answer, and a Node whose step
 * failed gets {@link Lookup.Unknown}.
 */
public final class Search {
    private final Set<NodeIdentity> unanswered = ConcurrentHashMap.newKeySet();
    private final BiConsumer<NodeIdentity, Lookup> listener;
    private final ExecutorService workers;
    private final Phaser steps = new Phaser(1);
    private volatile CloudException lastFailure =
            new CloudException(Kind.MALFORMED, "the cloud gave no answer about it.");

    private Search(Set<NodeIdentity> nodes, BiConsumer<NodeIdentity, Lookup> listener, int parallelism) {
        this.unanswered.addAll(nodes);
        this.listener = listener;
        this.workers = Executors.newFixedThreadPool(
                parallelism,
                new ThreadFactoryBuilder()
                        .setDaemon(true)
                        .setNameFormat("cloud-%d")
                        .build());
    }

    /**
     * Runs {@code start} on the calling thread, and returns when it and all that it forked have ended.
     *
     * @param parallelism the most forked steps that run at once. Each search has its own, so none waits for another
     */
    public static void run(
            Set<NodeIdentity> nodes, BiConsumer<NodeIdentity, Lookup> answer, int parallelism, Consumer<Search> start) {
        if (nodes.isEmpty()) {
            return;
        }
        Search search = new Search(nodes, answer, parallelism);
        try {
            search.attempt(List.of(), () -> start.accept(search));
            search.steps.awaitAdvanceInterruptibly(search.steps.arrive());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            search.workers.shutdownNow();
            search.fail(List.copyOf(search.unanswered), search.lastFailure);
        }
    }

    /** Runs a step in the background. If it throws, those of {@code nodes} that have no answer yet are unknown. */
    public void fork(Collection<NodeIdentity> nodes, Runnable step) {
        steps.register();
        try {
            workers.execute(() -> {
                try {
                    attempt(nodes, step);
                } finally {
                    steps.arriveAndDeregister();
                }
            });
        } catch (RejectedExecutionException e) {
            steps.arriveAndDeregister(); // the search was cancelled, and has answered for these nodes
        }
    }

    /** Passes the answer on, unless the Node already has one. */
    public void answer(NodeIdentity node, Lookup lookup) {
        if (unanswered.remove(node)) {
            listener.accept(node, lookup);
        }
    }

    public boolean hasAnswer(NodeIdentity node) {
        return !unanswered.contains(node);
    }

    /** Answers {@link Lookup.Unknown} for those of the Nodes that have no answer yet. */
    public void fail(Collection<NodeIdentity> nodes, CloudException failure) {
        lastFailure = failure;
        Lookup unknown = new Lookup.Unknown(failure.getMessage());
        nodes.forEach(node -> answer(node, unknown));
    }

    /** Like {@link #fork}, on the calling thread. */
    public void attempt(Collection<NodeIdentity> nodes, Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            fail(nodes, asFailure(e));
        }
    }

    /** Of an unexpected exception it keeps only the type and the place, since an SDK's message may quote a secret. */
    static CloudException asFailure(RuntimeException e) {
        if (e instanceof CloudException failure) {
            return failure;
        }
        StackTraceElement[] trace = e.getStackTrace();
        return new CloudException(
                Kind.MALFORMED,
                "the cloud's reply could not be processed (%s%s). Please report this as a bug."
                        .formatted(e.getClass().getName(), trace.length == 0 ? "" : " in " + trace[0]));
    }
}
