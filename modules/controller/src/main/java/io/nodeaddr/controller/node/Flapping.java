package io.nodeaddr.controller.node;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * Notices that another controller keeps changing a Node's first InternalIP back. kube-proxy restarts at each change, so
 * the repairs then do more harm than the wrong address.
 */
final class Flapping {
    static final int MOST_REPAIRS = 3;

    private static final Duration PERIOD = Duration.ofHours(1);

    /** Repairs that follow each other more closely belong to one clash. */
    private static final Duration SHORTEST_GAP = Duration.ofMinutes(1);

    private List<Duration> repairs = List.of();

    void repaired(Duration now) {
        if (repairs.size() == MOST_REPAIRS) {
            forget();
        }
        if (repairs.stream().allMatch(time -> now.minus(time).compareTo(SHORTEST_GAP) > 0)) {
            repairs = Stream.concat(
                            repairs.stream().filter(time -> now.minus(time).compareTo(PERIOD) < 0), Stream.of(now))
                    .toList();
        }
    }

    /** When the first InternalIP may be repaired again. */
    Duration pausedUntil() {
        return repairs.size() == MOST_REPAIRS ? repairs.get(MOST_REPAIRS - 1).plus(PERIOD) : Duration.ZERO;
    }

    void forget() {
        repairs = List.of();
    }
}
