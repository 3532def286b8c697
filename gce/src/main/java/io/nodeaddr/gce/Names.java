package io.nodeaddr.gce;

import java.util.regex.Pattern;

/** The forms of Compute Engine's names. Text that fits one is safe in a path and in a filter. */
final class Names {
    private static final String LABEL = "[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?";

    /** The API also takes a numeric ID in place of a name. A Node never means that. */
    static final Pattern INSTANCE = Pattern.compile(LABEL);

    /** Such as {@code europe-west1-b}, {@code us-central1-ai1a} and {@code u-france-east1-a}. */
    static final Pattern ZONE = Pattern.compile("[a-z][a-z0-9]{0,19}(?:-[a-z0-9]{1,20}){2,7}");

    /** An ID, which may be under a domain as in {@code example.com:shop}, or a number. */
    static final Pattern PROJECT =
            Pattern.compile("(?:(?:[-a-z0-9]{1,63}\\.){0,8}" + LABEL + ":)?[a-z0-9](?:[-a-z0-9]{0,61}[a-z0-9])?");

    private Names() {}

    static String regionOf(String zone) {
        return zone.substring(0, Math.max(0, zone.lastIndexOf('-')));
    }

    /** Whether a zone or region is the area, or one of its zones. */
    static boolean isWithin(String place, String area) {
        return place.equals(area) || regionOf(place).equals(area);
    }

    static String lastSegment(String url) {
        return url.substring(url.lastIndexOf('/') + 1);
    }
}
