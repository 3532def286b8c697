package io.nodeaddr.azure;

import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.lookup.ListOrGet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The resources of one type that a search has read. Many are listed, and each that no list gave has a get. Unlike
 * {@link ListOrGet}, it counts calls, because Resource Manager limits those, and it serves NICs and addresses too.
 */
final class ResourceCache<T extends ArmResource> {
    private static final int FEW = 2;

    private final Map<ResourceId, T> cached = new ConcurrentHashMap<>();
    private final ArmRateLimiter limiter;
    private final Function<ResourceId, Optional<T>> get;
    private final BiConsumer<ListScope, Predicate<List<T>>> list;

    ResourceCache(
            ArmRateLimiter limiter,
            Function<ResourceId, Optional<T>> get,
            BiConsumer<ListScope, Predicate<List<T>>> list) {
        this.limiter = limiter;
        this.get = get;
        this.list = list;
    }

    /** Lists each scope that has more than a few of these resources, and returns those that are then cached. */
    List<T> prefetch(Stream<ResourceId> wanted) {
        List<ResourceId> refs = wanted.toList();
        refs.stream()
                .filter(ref -> !cached.containsKey(ref))
                .collect(Collectors.groupingBy(ResourceId::scope, Collectors.toCollection(HashSet::new)))
                .forEach((scope, missing) -> {
                    if (missing.size() > FEW) {
                        list(scope, missing);
                    }
                });
        return refs.stream().flatMap(ref -> Stream.ofNullable(cached.get(ref))).toList();
    }

    void put(T resource) {
        cached.put(resource.ref(), resource);
    }

    /** Empty only if the resource does not exist. */
    Optional<T> get(ResourceId ref) {
        return Optional.ofNullable(cached.get(ref)).or(() -> fetch(ref));
    }

    Optional<T> fetch(ResourceId ref) {
        return limiter.call(ref.group(), () -> get.apply(ref));
    }

    /** Stops once the useless pages have cost as many calls as getting the remaining resources would. */
    private void list(ListScope scope, Set<ResourceId> missing) {
        AtomicInteger uselessPages = new AtomicInteger();
        try {
            limiter.call("lists of " + scope.group(), () -> {
                list.accept(scope, page -> {
                    int before = missing.size();
                    page.stream().filter(each -> missing.remove(each.ref())).forEach(this::put);
                    return uselessPages.addAndGet(missing.size() == before ? 1 : 0) < missing.size();
                });
                return true;
            });
        } catch (CloudException e) {
            if (!ListOrGet.mayGetAfter(e)) {
                throw e;
            }
        }
    }
}
