package io.nodeaddr.cloud.lookup;

import io.nodeaddr.cloud.CloudException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Stops a series of like calls once several in a row have failed, so that an outage is not met once for each node. */
public final class Breaker {
    private final int failuresInARow;
    private final AtomicInteger failures = new AtomicInteger();
    private volatile @Nullable CloudException outage;

    public Breaker(int failuresInARow) {
        this.failuresInARow = failuresInARow;
    }

    /** Once stopped, it throws the failure that stopped it. */
    public <T> T call(Supplier<T> call) {
        CloudException known = outage;
        if (known != null) {
            throw known;
        }
        try {
            T result = call.get();
            failures.set(0);
            return result;
        } catch (CloudException e) {
            if (failures.incrementAndGet() >= failuresInARow) {
                outage = e;
            }
            throw e;
        }
    }

    public void run(Runnable step) {
        call(() -> {
            step.run();
            return true;
        });
    }
}
