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

    private final Map<Ref, T> known = new ConcurrentHashMap<>();
    private final ArmRateLimiter allowance;
    private final Function<Ref, Optional<T>> get;
    private final BiConsumer<ListScope, Predicate<List<T>>> list;

    ResourceCache(
            ArmRateLimiter allowance, Function<Ref, Optional<T>> get, BiConsumer<ListScope, Predicate<List<T>>> list) {
        this.allowance = allowance;
        this.get = get;
        this.list = list;
    }

    /** Lists each scope that has more than a few of these resources, and returns those that are then cached. */
    List<T> prefetch(Stream<Ref> wanted) {
        List<Ref> refs = wanted.toList();
        refs.stream()
                .filter(ref -> !known.containsKey(ref))
                .collect(Collectors.groupingBy(Ref::home, Collectors.toCollection(HashSet::new)))
                .forEach((home, lacking) -> {
                    if (lacking.size() > FEW) {
                        list(home, lacking);
                    }
                });
        return refs.stream().flatMap(ref -> Stream.ofNullable(known.get(ref))).toList();
    }

    void put(T facts) {
        known.put(facts.ref(), facts);
    }

    /** Empty only if the resource does not exist. */
    Optional<T> get(Ref ref) {
        return Optional.ofNullable(known.get(ref)).or(() -> fetch(ref));
    }

    Optional<T> fetch(Ref ref) {
        return allowance.call(ref.group(), () -> get.apply(ref));
    }

    /** Stops once the useless pages have cost as many calls as getting the remaining resources would. */
    private void list(ListScope home, Set<Ref> lacking) {
        AtomicInteger fruitless = new AtomicInteger();
        try {
            allowance.call("lists of " + home.group(), () -> {
                list.accept(home, page -> {
                    int before = lacking.size();
                    page.stream().filter(each -> lacking.remove(each.ref())).forEach(this::put);
                    return fruitless.addAndGet(lacking.size() == before ? 1 : 0) < lacking.size();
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
