package io.nodeaddr.cloud.lookup;

import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Follows a list from page to page, and gives up on one that does not end. */
public final class Pages {
    private static final int MAX_PAGES = 1000;
    private static final int MAX_EMPTY_IN_A_ROW = 50;
    private static final int MAX_ITEMS = 10_000;

    private Pages() {}

    /**
     * Passes each page to {@code wantsMore} as it arrives, until that returns false.
     *
     * @param request names the list in a message, such as {@code Nova's GET /servers/detail}
     * @param fetch takes a page's cursor, which is empty for the first
     * @return whether the last page was read
     */
    public static <T> boolean read(String request, Function<String, Page<T>> fetch, Predicate<List<T>> wantsMore) {
        Set<String> cursors = new HashSet<>();
        int emptyInARow = 0;
        for (Page<T> page = fetch.apply(""); ; page = fetch.apply(page.next())) {
            if (!wantsMore.test(page.items()) || page.next().isEmpty()) {
                return page.next().isEmpty();
            }
            emptyInARow = page.items().isEmpty() ? emptyInARow + 1 : 0;
            if (!cursors.add(page.next())) {
                throw endless(request, "they go round in a circle");
            } else if (emptyInARow == MAX_EMPTY_IN_A_ROW) {
                throw endless(request, MAX_EMPTY_IN_A_ROW + " in a row are empty");
            } else if (cursors.size() == MAX_PAGES) {
                throw endless(request, "there are more than " + MAX_PAGES);
            }
        }
    }

    /** Every item of every page, for a list that is short enough to hold. */
    public static <T> List<T> all(String request, Function<String, Page<T>> fetch) {
        List<T> all = new ArrayList<>();
        read(request, fetch, items -> {
            all.addAll(items);
            if (all.size() > MAX_ITEMS) {
                throw endless(request, "they hold more than " + MAX_ITEMS + " items");
            }
            return true;
        });
        return all;
    }

    private static CloudException endless(String request, String sign) {
        return new CloudException(
                Kind.MALFORMED,
                "the pages of %s do not end: %s. Check the service, and any proxy in front of it."
                        .formatted(request, sign));
    }

    /** One page, with the cursor of the next. That is empty on the last. */
    public record Page<T>(List<T> items, String next) {}
}
