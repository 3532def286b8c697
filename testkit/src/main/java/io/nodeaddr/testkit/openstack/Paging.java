package io.nodeaddr.testkit.openstack;

import com.google.common.collect.Iterables;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.Request;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Paging by {@code limit} and {@code marker}, which Nova and Neutron do alike. */
final class Paging {
    private Paging() {}

    /** Empty if the marker is unknown. A full page links to a next one, even if it is the last. */
    static <T> Optional<Reply> page(
            Request request,
            int most,
            String collection,
            List<T> all,
            Function<T, String> id,
            Function<T, Object> render) {
        String marker = request.first("marker");
        int start = marker.isEmpty()
                ? 0
                : Iterables.indexOf(all, item -> id.apply(item).equals(marker)) + 1;
        if (start == 0 && !marker.isEmpty()) {
            return Optional.empty();
        }
        int size = request.first("limit").isEmpty() ? most : Math.min(most, Integer.parseInt(request.first("limit")));
        List<T> page = all.subList(start, Math.min(all.size(), start + size));
        Map<String, Object> body = new LinkedHashMap<>();
        body.put(collection, page.stream().map(render).toList());
        if (page.size() == size) {
            // Like a service behind a proxy, it does not know the URL by which it is reached.
            String next = "http://127.0.0.1:1" + request.path() + "?limit=" + size + "&marker="
                    + id.apply(page.get(size - 1));
            body.put(collection + "_links", List.of(Map.of("rel", "next", "href", next)));
        }
        return Optional.of(Reply.json(200, body).listing(page.size()));
    }
}
