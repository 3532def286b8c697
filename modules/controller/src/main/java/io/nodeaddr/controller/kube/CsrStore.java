package io.nodeaddr.controller.kube;

import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The pending requests, within a fixed share of the heap. When it is full, the requester that uses the most loses
 * its oldest request, so a flood hurts only its sender. A kubelet waits only for its newest request.
 */
final class CsrStore implements ItemStore<SlimCsr> {
    /** Enough for a kubelet's request from each of 5,000 Nodes. */
    static final long BYTES = 32 << 20;

    private static final int OVERHEAD_BYTES = 1024;

    private final long capacity;
    private final Consumer<String> evicted;
    private final Consumer<Approval> approved;
    private final Map<String, SlimCsr> byName = new HashMap<>();
    private final Map<String, Share> shares = new HashMap<>();
    private final NavigableSet<Share> bySize = new TreeSet<>(
            Comparator.comparingLong((Share share) -> share.bytes).thenComparing(share -> share.requester));
    private long bytes;

    /**
     * @param evicted gets the name of each evicted request
     * @param approved gets each approved request, since none is kept
     */
    CsrStore(long capacity, Consumer<String> evicted, Consumer<Approval> approved) {
        this.approved = approved;
        this.capacity = capacity;
        this.evicted = evicted;
    }

    @Override
    public synchronized @Nullable SlimCsr put(String name, SlimCsr request) {
        SlimCsr former = remove(name);
        request.approval().ifPresent(approved);
        if (request.pending().isPresent()) {
            byName.put(name, request);
            account(request, true);
        }
        while (bytes > capacity) {
            String oldest = bySize.last().requests.first().name();
            remove(oldest);
            evicted.accept(oldest);
        }
        return former;
    }

    @Override
    public synchronized @Nullable SlimCsr remove(String name) {
        SlimCsr former = byName.remove(name);
        if (former != null) {
            account(former, false);
        }
        return former;
    }

    private void account(SlimCsr request, boolean added) {
        RequestView view = request.pending().orElseThrow();
        long change = added ? weight(view) : -weight(view);
        Share share = shares.computeIfAbsent(view.requester(), Share::new);
        bySize.remove(share);
        share.bytes += change;
        bytes += change;
        if (added) {
            share.requests.add(request);
        } else {
            share.requests.remove(request);
        }
        if (share.requests.isEmpty()) {
            shares.remove(view.requester());
        } else {
            bySize.add(share);
        }
    }

    /** Text counts twice: a character can take two bytes, and what was parsed from the object is kept beside it. */
    private static long weight(RequestView view) {
        int text = view.name().length()
                + view.requester().length()
                + view.flaws().stream().mapToInt(String::length).sum()
                + view.sound().map(sound -> sound.object().length()).orElse(0);
        return OVERHEAD_BYTES + 2L * text;
    }

    @Override
    public String getKey(SlimCsr request) {
        return request.name();
    }

    @Override
    public synchronized @Nullable SlimCsr get(String name) {
        return byName.get(name);
    }

    /** Oldest first, as a watch would report them. */
    @Override
    public synchronized Stream<SlimCsr> values() {
        return List.copyOf(byName.values()).stream().sorted(SlimCsr.OLDEST_FIRST);
    }

    @Override
    public Stream<String> keySet() {
        return values().map(SlimCsr::name);
    }

    @Override
    public synchronized int size() {
        return byName.size();
    }

    /** What one requester holds. */
    private static final class Share {
        final String requester;
        final NavigableSet<SlimCsr> requests = new TreeSet<>(SlimCsr.OLDEST_FIRST);
        long bytes;

        Share(String requester) {
            this.requester = requester;
        }
    }
}
