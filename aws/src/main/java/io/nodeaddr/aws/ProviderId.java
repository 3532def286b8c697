package io.nodeaddr.aws;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.regex.Pattern;

/**
 * {@code aws:///ZONE/INSTANCE}, or one of the shorter forms that upstream accepts.
 *
 * @param zone empty if left out. The node wrote it, so it serves only to group requests
 * @param instance the last segment, which need not be an instance ID
 */
record ProviderId(String zone, String instance) {
    private static final String SCHEME = "aws://";
    private static final Pattern INSTANCE_ID = Pattern.compile("i-[0-9a-f]{8,32}");

    static ProviderId parse(String text) {
        String path = text.startsWith(SCHEME) ? text.substring(SCHEME.length()) : text;
        List<String> backwards =
                Lists.reverse(Splitter.on('/').omitEmptyStrings().splitToList(path));
        return new ProviderId(
                backwards.size() < 2 ? "" : backwards.get(1), backwards.isEmpty() ? "" : backwards.get(0));
    }

    static boolean isAws(String text) {
        return text.startsWith(SCHEME)
                || (!text.contains(":") && parse(text).instance().startsWith("i-"));
    }

    /** Text that passes has no character that a filter treats specially. */
    boolean namesInstance() {
        return INSTANCE_ID.matcher(instance).matches();
    }

    @Override
    public String toString() {
        return SCHEME + "/" + zone + "/" + instance;
    }
}
