package io.nodeaddr.cloud.lookup;

import com.google.common.collect.Lists;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * The search of a cloud that filters by many IDs or names at once. One instance or zone in trouble fails each call that
 * names it, so a batch that fails is halved until the cause stands alone, or until so many calls in a row have failed
 * that it is an outage.
 */
public final class Batches<T> {
    private static final int FAILURES_IN_A_ROW = 6;
    private static final Set<Kind> MAY_BE_ONE_ITEMS_FAULT = Set.of(Kind.SERVER_ERROR, Kind.MALFORMED, Kind.REJECTED);

    private final Search search;
    private final BatchSize size;
    private final Source<T> source;
    private final Map<String, Breaker> breakers = new ConcurrentHashMap<>();

    public Batches(Search search, BatchSize size, Source<T> source) {
        this.search = search;
        this.size = size;
        this.source = source;
    }

    /** Returns at once. May be called again with further items. */
    public void start(Collection<T> items) {
        List<T> byZone =
                items.stream().sorted(Comparator.comparing(source::zoneOf)).toList();
        for (List<T> batch : Lists.partition(byZone, size.get())) {
            search.fork(List.of(), () -> attempt(batch).ifPresent(failure -> narrow(batch, failure)));
        }
    }

    private Optional<CloudException> attempt(List<T> batch) {
        String zone = source.zoneOf(batch.get(0));
        boolean isOneZone = zone.equals(source.zoneOf(batch.get(batch.size() - 1)));
        try {
            breakers.computeIfAbsent(isOneZone ? zone : "", unused -> new Breaker(FAILURES_IN_A_ROW))
                    .run(() -> size.forEach(batch, source::fetch));
            return Optional.empty();
        } catch (CloudException e) {
            return Optional.of(e);
        }
    }

    /** Both halves are tried before either is halved again, so that a sound one shows that there is no outage. */
    private void narrow(List<T> batch, CloudException failure) {
        if (batch.size() == 1 || !MAY_BE_ONE_ITEMS_FAULT.contains(failure.kind())) {
            source.fail(batch, failure);
            return;
        }
        int cut = cut(batch);
        List<T> left = batch.subList(0, cut);
        List<T> right = batch.subList(cut, batch.size());
        Optional<CloudException> leftFailure = attempt(left);
        Optional<CloudException> rightFailure = attempt(right);
        leftFailure.ifPresent(cause -> narrow(left, cause));
        rightFailure.ifPresent(cause -> narrow(right, cause));
    }

    /** The border between zones that is nearest to the middle, or else the middle. */
    private int cut(List<T> batch) {
        int middle = batch.size() / 2;
        return IntStream.range(1, batch.size())
                .filter(index -> !source.zoneOf(batch.get(index)).equals(source.zoneOf(batch.get(index - 1))))
                .boxed()
                .min(Comparator.comparing(index -> Math.abs(index - middle)))
                .orElse(middle);
    }

    /** A cloud's filtered call. */
    public interface Source<T> {
        /** Hands over the answers itself, and throws if a call fails. An item may then be fetched again. */
        void fetch(List<T> batch);

        /** Some of the batch may have their answer already. */
        void fail(List<T> batch, CloudException failure);

        /** An outage in one zone does not stop the calls to another. */
        default String zoneOf(T item) {
            return "";
        }
    }
}
