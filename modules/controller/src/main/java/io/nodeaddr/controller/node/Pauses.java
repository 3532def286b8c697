package io.nodeaddr.controller.node;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import io.nodeaddr.controller.kube.ClusterException;
import io.nodeaddr.controller.kube.ClusterException.Kind;
import io.nodeaddr.controller.loop.Backoff;
import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.controller.node.Patch.Part;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;

/** The waits after failed writes. Each part of a Node has its own, so that refused labels hold back no address. */
final class Pauses {
    private static final Backoff RETRIES = new Backoff(Duration.ofMillis(500), Duration.ofSeconds(30));

    private final Loop loop;
    private final WorkQueue work;
    private final Table<TrackedNode, Part, Pause> pauses = HashBasedTable.create();

    Pauses(Loop loop, WorkQueue work) {
        this.loop = loop;
        this.work = work;
    }

    Set<Part> pausedParts(TrackedNode node) {
        Set<Part> paused = EnumSet.noneOf(Part.class);
        pauses.row(node).forEach((part, pause) -> {
            if (pause.holdsAll(node, loop.now())) {
                paused.addAll(EnumSet.allOf(Part.class));
            } else if (pause.conflicted().isEmpty() && loop.now().compareTo(pause.until()) < 0) {
                paused.add(part);
            }
        });
        return paused;
    }

    /** How the last write of this part failed, if it did. */
    Optional<Kind> lastFailure(TrackedNode node, Part part) {
        return Optional.ofNullable(pauses.get(node, part)).map(Pause::kind);
    }

    /** The back-off starts where a Retry-After ends, which gives the Node's other part its turn. */
    void failed(TrackedNode node, Part part, String version, ClusterException failure) {
        Pause last = pauses.get(node, part);
        int failures = last == null ? 1 : last.failures() + 1;
        Duration asked = loop.now().plus(failure.retryAfter());
        Duration until = asked.plus(RETRIES.after(failures, loop.random()));
        pauses.put(node, part, new Pause(failures, failure.kind(), version, asked, until));
        work.markAt(node, asked);
        work.markAt(node, until);
    }

    void succeeded(TrackedNode node, Part part) {
        pauses.remove(node, part);
    }

    void forget(TrackedNode node) {
        pauses.row(node).clear();
    }

    /**
     * One part's wait.
     *
     * @param asked when the wait that the API server asked for ends
     */
    private record Pause(int failures, Kind kind, String version, Duration asked, Duration until) {
        Optional<String> conflicted() {
            return Optional.of(version).filter(unused -> kind == Kind.CONFLICT);
        }

        /** After a conflict any patch would lose, but only until the watch brings another version. */
        boolean holdsAll(TrackedNode node, Duration now) {
            boolean isStale = conflicted().equals(Optional.of(node.view().version()));
            return now.compareTo(isStale ? until : asked) < 0;
        }
    }
}
