package io.nodeaddr.azure;

import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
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

/** What one search knows of one type of resource. Many are listed, and whatever no list gave is asked for singly. */
final class Shelf<T extends Facts> {
    private static final int FEW = 2;

    private final Map<Ref, T> known = new ConcurrentHashMap<>();
    private final Allowance allowance;
    private final Function<Ref, Optional<T>> get;
    private final BiConsumer<Home, Predicate<List<T>>> list;

    Shelf(Allowance allowance, Function<Ref, Optional<T>> get, BiConsumer<Home, Predicate<List<T>>> list) {
        this.allowance = allowance;
        this.get = get;
        this.list = list;
    }

    /** Lists each home that has more than a few of these, and gives those that are then known. */
    List<T> stock(Stream<Ref> wanted) {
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

    /** Stops once the pages that gave nothing have cost as many calls as asking for the rest would. */
    private void list(Home home, Set<Ref> lacking) {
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
            // One resource can break a list while the others still answer singly. Only a cloud that asks for fewer
            // calls is not tried that way.
            if (e.kind() == Kind.THROTTLED) {
                throw e;
            }
        }
    }
}
