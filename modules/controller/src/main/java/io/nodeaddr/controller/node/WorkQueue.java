package io.nodeaddr.controller.node;

import io.nodeaddr.controller.loop.Loop;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * The Nodes that need a pass. Marks that meet here make one pass. Each pass is a task of its own on the loop, so a Node
 * that joins is seen, and served first, while a sweep's marks are still waiting.
 */
public final class WorkQueue {
    private final Loop loop;
    private final Set<TrackedNode> urgent = new LinkedHashSet<>();
    private final Set<TrackedNode> routine = new LinkedHashSet<>();
    private final Set<Timer> timers = new HashSet<>();
    private BiConsumer<TrackedNode, Priority> pass = (node, priority) -> {};
    private boolean posted;

    public WorkQueue(Loop loop) {
        this.loop = loop;
    }

    /** Names the queue's one consumer, before the first mark. */
    public void drainInto(BiConsumer<TrackedNode, Priority> consumer) {
        pass = consumer;
    }

    public void mark(TrackedNode node, Priority priority) {
        if (priority == Priority.URGENT) {
            routine.remove(node);
            urgent.add(node);
        } else if (!urgent.contains(node)) {
            routine.add(node);
        }
        postNext();
    }

    /** Marks the Node at that time, once, however often this is asked. */
    public void markAt(TrackedNode node, Duration time) {
        Timer timer = new Timer(node, time);
        if (timers.add(timer)) {
            loop.after(time.minus(loop.now()), () -> {
                timers.remove(timer);
                mark(node, Priority.URGENT);
            });
        }
    }

    /** Whether there are facts about the Node that its last pass did not know. */
    public boolean isMarked(TrackedNode node) {
        return urgent.contains(node) || routine.contains(node);
    }

    public boolean isEmpty() {
        return urgent.isEmpty() && routine.isEmpty();
    }

    private void postNext() {
        if (!posted && !isEmpty()) {
            posted = true;
            loop.post(this::serveNext);
        }
    }

    private void serveNext() {
        Priority priority = urgent.isEmpty() ? Priority.ROUTINE : Priority.URGENT;
        Set<TrackedNode> lane = urgent.isEmpty() ? routine : urgent;
        TrackedNode node = lane.iterator().next();
        lane.remove(node);
        posted = false;
        postNext(); // first, so that a bug in one pass does not stop the queue
        pass.accept(node, priority);
    }

    private record Timer(TrackedNode node, Duration time) {}
}
