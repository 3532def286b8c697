package io.nodeaddr.cloud.lookup;

import io.nodeaddr.cloud.CloudException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens after several failures in a row, so that an outage does not cost a call for each Node. It lasts one search. */
public final class CircuitBreaker {
    private final int failuresInARow;
    private final AtomicInteger failures = new AtomicInteger();
    private volatile @Nullable CloudException outage;

    public CircuitBreaker(int failuresInARow) {
        this.failuresInARow = failuresInARow;
    }

    /** Once open, it makes no call, and throws the failure that opened it. */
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
