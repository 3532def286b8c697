package io.nodeaddr.core.policy.move;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeState;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The annotation {@link NodeState#LAST_MOVE}, such as {@code 2026-01-02T03:04:05Z 10.0.0.1,fd00::1}.
 *
 * @param from the first InternalIPs that the Node had before. Empty after an undo, so that making the move again is paced
 */
public record LastMove(Instant at, List<IpAddress> from) {
    private static final Duration TIME_TO_UNDO = Duration.ofHours(1);

    /** A node can write its own annotations, so one that cannot be read counts as absent. */
    public static Optional<LastMove> of(NodeState node) {
        try {
            return node.annotation(NodeState.LAST_MOVE)
                    .map(Splitter.on(CharMatcher.anyOf(" ,")).limit(3)::splitToList)
                    .map(words -> new LastMove(
                            Instant.parse(words.get(0)),
                            words.stream()
                                    .flatMap(word -> IpAddress.parse(word).stream())
                                    .toList()));
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    /** Whether these addresses take back a move that the Node made in the last hour. */
    public static boolean isUndo(NodeState node, List<NodeAddress> addresses, Instant now) {
        return of(node).filter(last -> !last.from.isEmpty() && last.at.isAfter(now.minus(TIME_TO_UNDO)))
                .filter(last -> last.from.equals(node.withAddresses(addresses).firstInternalIps()))
                .isPresent();
    }

    @Override
    public String toString() {
        String addresses = from.stream().map(IpAddress::toString).collect(Collectors.joining(","));
        return (at.truncatedTo(ChronoUnit.MILLIS) + " " + addresses).strip();
    }
}
