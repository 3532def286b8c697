package io.nodeaddr.testkit.gce;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;

/** Google's {@code fields} parameter, as in {@code a,b/c,d(e,f)}. What a client forgets to name, it does not get. */
final class FieldMask {
    private final Map<String, FieldMask> members = new HashMap<>();

    private FieldMask() {}

    /** An empty mask keeps everything. */
    static FieldMask parse(String text) {
        FieldMask root = new FieldMask();
        Deque<FieldMask> open = new ArrayDeque<>(List.of(root));
        FieldMask current = root;
        StringTokenizer tokens = new StringTokenizer(text, ",/()", true);
        while (tokens.hasMoreTokens()) {
            String token = tokens.nextToken();
            switch (token) {
                case "/" -> {}
                case "(" -> open.push(current);
                case ")" -> open.pop();
                case "," -> current = open.element();
                default -> current = current.members.computeIfAbsent(token, name -> new FieldMask());
            }
        }
        return root;
    }

    Object apply(Object value) {
        if (members.isEmpty()) {
            return value;
        }
        if (value instanceof List<?> list) {
            return list.stream().map(this::apply).toList();
        }
        Map<Object, Object> kept = new LinkedHashMap<>();
        ((Map<?, ?>) value).forEach((name, member) -> {
            FieldMask mask = members.getOrDefault(name.toString(), members.get("*"));
            if (mask != null) {
                kept.put(name, mask.apply(member));
            }
        });
        return kept;
    }
}
