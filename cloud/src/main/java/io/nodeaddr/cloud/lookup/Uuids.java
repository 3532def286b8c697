package io.nodeaddr.cloud.lookup;

import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/** The UUIDs of instances. Only one that was parsed goes into a request, so that a Node cannot choose what is asked. */
public final class Uuids {
    public static final Pattern FORM = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    /** Matches nothing, so that a permission check costs the cloud little. */
    public static final String NONE = new UUID(0, 0).toString();

    private Uuids() {}

    /** In lower case. */
    public static Optional<String> parse(String text) {
        return FORM.matcher(text).matches() ? Optional.of(text.toLowerCase(Locale.ROOT)) : Optional.empty();
    }

    /** A guest may read the bytes of the first three groups in reverse. */
    public static String swapped(String uuid) {
        return uuid.replaceFirst("^(..)(..)(..)(..)-(..)(..)-(..)(..)-", "$4$3$2$1-$6$5-$8$7-");
    }
}
