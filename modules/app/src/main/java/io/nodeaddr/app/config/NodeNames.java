package io.nodeaddr.app.config;

import io.nodeaddr.core.Spelling;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.UserFacingException;
import java.util.Set;

/** Checks a Node's name that the user has typed. */
public final class NodeNames {
    private NodeNames() {}

    /** Takes {@code node/NAME} too, as {@code kubectl get -o name} prints it. */
    public static String withoutKind(String typed) {
        return typed.replaceFirst("^nodes?/", "");
    }

    public static String find(String typed, Set<String> names) {
        String name = withoutKind(typed);
        if (names.contains(name)) {
            return name;
        }
        String hint = names.stream()
                .filter(other -> Text.firstLabel(other).equals(Text.firstLabel(name)))
                .findFirst()
                .or(() -> Spelling.nearest(name, names))
                .map(meant -> "Did you mean " + Text.quote(meant) + "?")
                .orElse("See kubectl get nodes.");
        throw new UserFacingException("there is no Node %s. %s".formatted(Text.quote(name), hint));
    }
}
