package io.nodeaddr.controller.node;

import io.nodeaddr.controller.kube.ClusterException;
import io.nodeaddr.controller.loop.Loop;
import java.util.Optional;
import java.util.function.Consumer;

/** Makes a blocking call to Kubernetes off the loop. */
public final class Offload {
    private Offload() {}

    /** Hands the failure, if any, to {@code done} on the loop. Any exception counts as a failure, so that no queue stalls. */
    public static void call(Loop loop, Runnable call, Consumer<Optional<ClusterException>> done) {
        loop.offload(() -> {
            Optional<ClusterException> failure = attempt(call);
            loop.post(() -> done.accept(failure));
        });
    }

    private static Optional<ClusterException> attempt(Runnable call) {
        try {
            call.run();
            return Optional.empty();
        } catch (ClusterException e) {
            return Optional.of(e);
        } catch (RuntimeException e) {
            return Optional.of(
                    new ClusterException(ClusterException.Kind.UNAVAILABLE, e + ". Please report this as a bug."));
        }
    }
}
