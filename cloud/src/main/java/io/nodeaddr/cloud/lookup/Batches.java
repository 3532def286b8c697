package io.nodeaddr.cloud.lookup;

import com.google.common.collect.Lists;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Runs a search's gets in the background, with as many items in a call as the API's filter takes. One broken instance
 * or zone fails each call that names it, so a batch that fails is halved until the cause is isolated. Several failures
 * in a row are an outage, and stop the calls.
 */
public final class Batches<T> {
    private static final int FAILURES_IN_A_ROW = 5;
    private static final Set<Kind> MAY_BE_ONE_ITEMS_FAULT = Set.of(Kind.SERVER_ERROR, Kind.MALFORMED, Kind.REJECTED);

    private final Search search;
    private final BatchSize size;
    private final Consumer<List<T>> get;
    private final BiConsumer<List<T>, CloudException> fail;
    private final Function<T, String> zoneOf;
    private final Map<String, CircuitBreaker> breakers = new ConcurrentHashMap<>();

    /**
     * @param get answers for a batch, or throws {@link CloudException}. It may then get the same items again
     * @param fail takes the items that could not be fetched. Some may have their answer already
     * @param zoneOf keeps an outage in one zone from stopping the calls to another
     */
    public Batches(
            Search search,
            BatchSize size,
            Consumer<List<T>> get,
            BiConsumer<List<T>, CloudException> fail,
            Function<T, String> zoneOf) {
        this.search = search;
        this.size = size;
        this.get = get;
        this.fail = fail;
        this.zoneOf = zoneOf;
    }

    /** For items whose zone is not known. */
    public Batches(Search search, BatchSize size, Consumer<List<T>> get, BiConsumer<List<T>, CloudException> fail) {
        this(search, size, get, fail, item -> "");
    }

    /** For an API that takes one Node in a call. */
    public static Batches<NodeIdentity> ofOne(
            Search search, Consumer<NodeIdentity> get, Function<NodeIdentity, String> zoneOf) {
        return new Batches<>(search, new BatchSize(1), batch -> batch.forEach(get), search::fail, zoneOf);
    }

    /** Returns at once. May be called again with further items. */
    public void start(Collection<T> items) {
        List<T> byZone = items.stream().sorted(Comparator.comparing(zoneOf)).toList();
        for (List<T> batch : Lists.partition(byZone, size.get())) {
            search.fork(List.of(), () -> {
                try {
                    attempt(batch).ifPresent(failure -> bisect(batch, failure));
                } catch (RuntimeException bug) {
                    fail.accept(batch, Search.asFailure(bug));
                }
            });
        }
    }

    private Optional<CloudException> attempt(List<T> batch) {
        String zone = zoneOf.apply(batch.get(0));
        boolean isOneZone = zone.equals(zoneOf.apply(batch.get(batch.size() - 1)));
        // Halving needs one try more, for the whole batch.
        int failures = size.get() == 1 ? FAILURES_IN_A_ROW : FAILURES_IN_A_ROW + 1;
        try {
            breakers.computeIfAbsent(isOneZone ? zone : "", unused -> new CircuitBreaker(failures))
                    .run(() -> size.forEach(batch, get));
            return Optional.empty();
        } catch (CloudException e) {
            return Optional.of(e);
        }
    }

    /** Tries both halves before it halves either again, so that a half that works resets the circuit breaker. */
    private void bisect(List<T> batch, CloudException failure) {
        if (batch.size() == 1 || !MAY_BE_ONE_ITEMS_FAULT.contains(failure.kind())) {
            fail.accept(batch, failure);
            return;
        }
        int cut = cut(batch);
        List<T> left = batch.subList(0, cut);
        List<T> right = batch.subList(cut, batch.size());
        Optional<CloudException> leftFailure = attempt(left);
        Optional<CloudException> rightFailure = attempt(right);
        leftFailure.ifPresent(cause -> bisect(left, cause));
        rightFailure.ifPresent(cause -> bisect(right, cause));
    }

    /** The border between zones that is nearest to the middle, or else the middle. */
    private int cut(List<T> batch) {
        int middle = batch.size() / 2;
        return IntStream.range(1, batch.size())
                .filter(index -> !zoneOf.apply(batch.get(index)).equals(zoneOf.apply(batch.get(index - 1))))
                .boxed()
                .min(Comparator.comparing(index -> Math.abs(index - middle)))
                .orElse(middle);
    }
}
