package io.nodeaddr.controller.node;

import io.nodeaddr.controller.kube.ClusterException;
import io.nodeaddr.controller.kube.ClusterException.Kind;
import io.nodeaddr.controller.loop.Backoff;
import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.controller.node.Patch.Part;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Delays the writes of one Node that failed or were undone. Each part of the Node backs off by itself, so that refused
 * labels hold back no address. Failures and repairs are counted apart, so that an outage delays no later repair.
 */
final class WriteBackoff {
    /** After this long without a repair, the next one is made at once again. */
    private static final Duration RESET_AFTER = Duration.ofMinutes(10);

    private final Map<Part, Failure> failures = new EnumMap<>(Part.class);
    private final Map<Part, Repair> repairs = new EnumMap<>(Part.class);

    /** The back-off starts when a Retry-After ends, so that the Node's other parts get their turn in between. */
    void failed(Part part, String resourceVersion, ClusterException cause, Loop loop) {
        Failure last = failures.get(part);
        int count = last == null ? 1 : last.count() + 1;
        Duration throttledUntil = loop.now().plus(cause.retryAfter());
        Duration retryAt = throttledUntil.plus(Backoff.SHORT.after(count, loop.random()));
        failures.put(part, new Failure(part, count, cause.kind(), resourceVersion, throttledUntil, retryAt));
    }

    void succeeded(Part part) {
        failures.remove(part);
    }

    void forgetFailures() {
        failures.clear();
    }

    Optional<Kind> lastFailure(Part part) {
        return Optional.ofNullable(failures.get(part)).map(Failure::kind);
    }

    boolean hadConflictAt(String resourceVersion) {
        return failures.values().stream().anyMatch(failure -> failure.isConflictAt(resourceVersion));
    }

    boolean delaysRetry(Part part, String resourceVersion, Duration now) {
        return failures.values().stream()
                .anyMatch(failure -> now.compareTo(failure.delaysUntil(part, resourceVersion)) < 0);
    }

    /**
     * Notes that a part must be written again. The first repair is not delayed.
     *
     * @return false if this repair was already noted
     */
    boolean needsRepair(Part part, Backoff backoff, Loop loop) {
        Repair last = repairs.get(part);
        if (last != null && last.isPending()) {
            return false;
        }
        if (last == null || loop.now().minus(last.lastMade()).compareTo(RESET_AFTER) > 0) {
            repairs.put(part, new Repair(1, true, Duration.ZERO, Duration.ZERO));
        } else {
            Duration dueAt = last.lastMade().plus(backoff.after(last.count(), loop.random()));
            repairs.put(part, new Repair(last.count() + 1, true, last.lastMade(), dueAt));
        }
        return true;
    }

    /** Does nothing unless a repair is pending. */
    void repaired(Part part, Duration now) {
        repairs.computeIfPresent(part, (unused, repair) -> repair.isPending() ? repair.ended(now) : repair);
    }

    void cancelRepair(Part part) {
        repairs.computeIfPresent(part, (unused, repair) -> repair.ended(repair.lastMade()));
    }

    boolean isFirstRepair(Part part) {
        Repair repair = repairs.get(part);
        return repair != null && repair.count() == 1;
    }

    boolean delaysRepair(Part part, Duration now) {
        Repair repair = repairs.get(part);
        return repair != null && now.compareTo(repair.dueAt()) < 0;
    }

    /** The times at which a delay ends. Some may be past. */
    Stream<Duration> deadlines() {
        return Stream.concat(
                failures.values().stream().flatMap(failure -> Stream.of(failure.throttledUntil(), failure.retryAt())),
                repairs.values().stream().map(Repair::dueAt));
    }

    private record Failure(
            Part part, int count, Kind kind, String resourceVersion, Duration throttledUntil, Duration retryAt) {
        boolean isConflictAt(String version) {
            return kind == Kind.CONFLICT && resourceVersion.equals(version);
        }

        /** A Retry-After delays every part. So does a conflict, until the watch brings a newer version. */
        Duration delaysUntil(Part next, String version) {
            boolean wouldFailAgain = kind == Kind.CONFLICT ? isConflictAt(version) : part == next;
            return wouldFailAgain ? retryAt : throttledUntil;
        }
    }

    private record Repair(int count, boolean isPending, Duration lastMade, Duration dueAt) {
        Repair ended(Duration made) {
            return new Repair(count, false, made, Duration.ZERO);
        }
    }
}
