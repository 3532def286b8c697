package io.nodeaddr.controller.node;

import io.nodeaddr.controller.loop.Loop;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * The Nodes that need reconciling, each at most once. Every reconcile is a task of its own on the loop, so a Node that
 * joins is seen, and goes first, while a sweep's Nodes are still queued.
 */
public final class WorkQueue {
    private final Loop loop;
    private final Set<TrackedNode> urgent = new LinkedHashSet<>();
    private final Set<TrackedNode> routine = new LinkedHashSet<>();
    private final Set<Delayed> delayed = new HashSet<>();
    private BiConsumer<TrackedNode, Priority> reconciler = (node, priority) -> {};
    private boolean posted;

    public WorkQueue(Loop loop) {
        this.loop = loop;
    }

    /** Call it once, before anything is enqueued. */
    public void setReconciler(BiConsumer<TrackedNode, Priority> consumer) {
        reconciler = consumer;
    }

    public boolean isEmpty() {
        return urgent.isEmpty() && routine.isEmpty();
    }

    boolean contains(TrackedNode node) {
        return urgent.contains(node) || routine.contains(node);
    }

    void enqueue(TrackedNode node, Priority priority) {
        if (priority == Priority.URGENT) {
            routine.remove(node);
            urgent.add(node);
        } else if (!urgent.contains(node)) {
            routine.add(node);
        }
        postNext();
    }

    /** Repeated calls for one Node and time enqueue it once. */
    void enqueueAt(TrackedNode node, Duration time) {
        Delayed entry = new Delayed(node, time);
        if (delayed.add(entry)) {
            loop.after(time.minus(loop.now()), () -> {
                delayed.remove(entry);
                enqueue(node, Priority.URGENT);
            });
        }
    }

    private void postNext() {
        if (!posted && !isEmpty()) {
            posted = true;
            loop.post(this::reconcileNext);
        }
    }

    private void reconcileNext() {
        Priority priority = urgent.isEmpty() ? Priority.ROUTINE : Priority.URGENT;
        Set<TrackedNode> queue = urgent.isEmpty() ? routine : urgent;
        TrackedNode node = queue.iterator().next();
        queue.remove(node);
        posted = false;
        postNext(); // first, so that an exception below does not stop the queue
        reconciler.accept(node, priority);
    }

    private record Delayed(TrackedNode node, Duration time) {}
}
