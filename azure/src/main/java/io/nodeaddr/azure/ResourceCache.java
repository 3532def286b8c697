package io.nodeaddr.azure;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import io.nodeaddr.cloud.lookup.Matched;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The resources of one type that a {@link VmSearch} has listed, and the Nodes that wait for others. Unlike {@link
 * io.nodeaddr.cloud.lookup.ListOrGet}, it counts calls, because Resource Manager limits those.
 */
final class ResourceCache<T extends ArmResource> {
    /** Up to this many resources of a scope have a get each. */
    private static final int FEW = 2;

    private final Map<ResourceId, T> cached = new ConcurrentHashMap<>();
    private final Map<ListScope, SetMultimap<ResourceId, Matched<ResourceId>>> waiting = new HashMap<>();
    private final Set<ListScope> listed = new HashSet<>();

    /** Empty if one of them is not cached. The Node then waits for it. */
    Optional<List<T>> await(List<ResourceId> refs, Matched<ResourceId> node) {
        List<T> found = new ArrayList<>();
        for (ResourceId ref : refs) {
            get(ref).ifPresentOrElse(found::add, () -> waitingIn(ref.scope()).put(ref, node));
        }
        return found.size() == refs.size() ? Optional.of(found) : Optional.empty();
    }

    Optional<T> get(ResourceId ref) {
        return Optional.ofNullable(cached.get(ref));
    }

    /** Returns the Nodes that waited for it. */
    Set<Matched<ResourceId>> put(T resource) {
        cached.put(resource.ref(), resource);
        return waitingIn(resource.ref().scope()).removeAll(resource.ref());
    }

    boolean isAwaited(T resource) {
        return waitingIn(resource.ref().scope()).containsKey(resource.ref());
    }

    int countAwaited(ListScope scope) {
        return waitingIn(scope).keySet().size();
    }

    /** The scopes in which more than a few resources are awaited. Each is returned once. */
    List<ListScope> takeScopesToList() {
        return waiting.keySet().stream()
                .filter(scope -> countAwaited(scope) > FEW && listed.add(scope))
                .toList();
    }

    private SetMultimap<ResourceId, Matched<ResourceId>> waitingIn(ListScope scope) {
        return waiting.computeIfAbsent(scope, unused -> HashMultimap.create(0, 1));
    }
}
