package io.nodeaddr.core;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;

/** Finds what a mistyped word was meant to be. */
public final class Spelling {
    private static final int MOST_EDITS = 3;
    private static final int LETTERS_PER_EDIT = 7;

    private Spelling() {}

    /** The nearest candidate, if it is near enough to be a slip. Case, dashes and underscores do not count. */
    public static Optional<String> nearest(String word, Collection<String> candidates) {
        String typed = essence(word);
        int best = Math.min(MOST_EDITS, 1 + typed.length() / LETTERS_PER_EDIT) + 1;
        String nearest = null;
        for (String candidate : candidates) {
            String meant = essence(candidate);
            if (Math.abs(meant.length() - typed.length()) < best) {
                int edits = edits(typed, meant);
                if (edits < best) {
                    best = edits;
                    nearest = candidate;
                }
            }
        }
        return Optional.ofNullable(nearest);
    }

    /** A sentence to append to an error, or nothing. */
    public static String suggestion(String word, Collection<String> candidates) {
        return nearest(word, candidates)
                .map(meant -> " Did you mean " + Text.quote(meant) + "?")
                .orElse("");
    }

    private static String essence(String word) {
        return word.toLowerCase(Locale.ROOT).replace("-", "").replace("_", "");
    }

    /** Insertions, deletions, replacements and swaps of neighbours. */
    private static int edits(String from, String to) {
        int[][] cost = new int[from.length() + 1][to.length() + 1];
        for (int i = 0; i <= from.length(); i++) {
            for (int j = 0; j <= to.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int replace = cost[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1
                        && j > 1
                        && from.charAt(i - 1) == to.charAt(j - 2)
                        && from.charAt(i - 2) == to.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[from.length()][to.length()];
    }
}
