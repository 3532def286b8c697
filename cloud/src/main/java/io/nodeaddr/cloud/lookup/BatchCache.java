package io.nodeaddr.cloud.lookup;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import java.util.stream.Stream;

/** A cache that loads missing keys in batches. Unlike Guava's {@code getAll}, it loads a key once for all threads. */
public final class BatchCache<K, V> {
    private final ConcurrentMap<K, CompletableFuture<V>> entries;
    private final int batchSize;
    private final Executor executor;
    private final Function<List<K>, Function<K, V>> fetch;

    /**
     * Failures are not kept.
     *
     * @param fetch makes the calls for one batch. The function that it returns throws for a key that the cloud did not
     *     list
     */
    public BatchCache(Duration lifetime, int batchSize, Executor executor, Function<List<K>, Function<K, V>> fetch) {
        this.entries = CacheBuilder.newBuilder()
                .expireAfterWrite(lifetime)
                .<K, CompletableFuture<V>>build()
                .asMap();
        this.batchSize = batchSize;
        this.executor = executor;
        this.fetch = fetch;
    }

    /** A cache that fetches on the caller's thread, all in one batch, and keeps its values until {@link #clear}. */
    public static <K, V> BatchCache<K, V> blocking(Function<List<K>, Function<K, V>> fetch) {
        return new BatchCache<>(ChronoUnit.FOREVER.getDuration(), Integer.MAX_VALUE, Runnable::run, fetch);
    }

    /** Waits for the key's value, or throws why it has none. */
    public V get(K key) {
        return request(Stream.of(key)).apply(key);
    }

    /** Waits for the values of all these keys, or throws why one has none. */
    public Function<K, V> getAll(Collection<K> keys) {
        Map<K, V> values = Maps.toMap(keys, request(keys.stream())::apply);
        return key -> requireNonNull(values.get(key));
    }

    /** Starts to load the keys. The function that it returns waits for one key's value, or throws why it has none. */
    public Function<K, V> request(Stream<K> keys) {
        Map<K, CompletableFuture<V>> wanted = new HashMap<>();
        List<K> missing = new ArrayList<>();
        keys.distinct().forEach(key -> {
            CompletableFuture<V> fresh = new CompletableFuture<>();
            CompletableFuture<V> known = entries.putIfAbsent(key, fresh);
            wanted.put(key, requireNonNullElse(known, fresh));
            if (known == null) {
                missing.add(key);
            }
        });
        for (List<K> batch : Lists.partition(missing, batchSize)) {
            CompletableFuture<Function<K, V>> reply = start(batch);
            batch.forEach(key -> complete(key, requireNonNull(wanted.get(key)), reply));
        }
        return key -> await(requireNonNull(wanted.get(key)));
    }

    public void clear() {
        entries.clear();
    }

    private CompletableFuture<Function<K, V>> start(List<K> batch) {
        try {
            return CompletableFuture.supplyAsync(() -> fetch.apply(batch), executor);
        } catch (RejectedExecutionException e) {
            return CompletableFuture.failedFuture(cancelled());
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // the outcome goes to the entry
    private void complete(K key, CompletableFuture<V> entry, CompletableFuture<Function<K, V>> reply) {
        reply.thenApply(values -> values.apply(key)).whenComplete((value, failure) -> {
            if (failure == null) {
                entry.complete(value);
            } else {
                entries.remove(key, entry);
                entry.completeExceptionally(failure);
            }
        });
    }

    private static <V> V await(CompletableFuture<V> entry) {
        try {
            return entry.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw cancelled();
        }
    }

    private static CloudException cancelled() {
        return new CloudException(Kind.TIMEOUT, "the call was cancelled.");
    }
}
