package io.nodeaddr.cloud.lookup;

import io.nodeaddr.cloud.CloudException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** How many values go into one filter. It shrinks permanently when a server says that a request is too long. */
public final class BatchSize {
    private static final Set<Integer> TOO_LONG = Set.of(413, 414, 431);

    private final AtomicInteger size;

    public BatchSize(int largest) {
        this.size = new AtomicInteger(largest);
    }

    int get() {
        return size.get();
    }

    /** Splits the values into batches, and makes one call for each. */
    public <T> void forEach(List<T> values, Consumer<List<T>> call) {
        for (int done = 0; done < values.size(); ) {
            List<T> batch = values.subList(done, Math.min(values.size(), done + size.get()));
            try {
                call.accept(batch);
                done += batch.size();
            } catch (CloudException e) {
                if (batch.size() == 1 || !TOO_LONG.contains(e.status())) {
                    throw e;
                }
                size.accumulateAndGet(batch.size() / 2, Math::min);
            }
        }
    }
}
