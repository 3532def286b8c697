package io.nodeaddr.aws;

import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Section;
import io.nodeaddr.core.model.Setting;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names of regions. */
final class Regions {
    private static final Pattern REGION_OF_ZONE = Pattern.compile("([a-zA-Z]+-){1,8}[0-9]+");
    private static final Pattern ZONE = Pattern.compile(REGION_OF_ZONE.pattern() + "[a-z]");
    private static final Pattern HOST_LABEL = Pattern.compile("[a-zA-Z0-9][a-zA-Z0-9-]{0,62}");

    private Regions() {}

    /** A region becomes part of a host name. Private clouds that speak EC2 have names of any form. */
    static boolean isRegion(String text) {
        return HOST_LABEL.matcher(text).matches();
    }

    /** Empty unless the zone is named as AWS names them. */
    static Optional<String> ofZone(String zone) {
        Matcher start = REGION_OF_ZONE.matcher(zone);
        return start.lookingAt() ? Optional.of(start.group()) : Optional.empty();
    }

    /** Empty if instance metadata must tell. */
    static Optional<String> read(ConfFile file, Section global) {
        Optional<Setting<String>> region = global.string("Region");
        Optional<String> ofZone = global.string("Zone").map(Regions::regionOf);
        if (ofZone.isPresent()) {
            region.filter(other -> !other.value().equals(ofZone.get()))
                    .ifPresent(other -> file.warn(
                            other.origin(),
                            "Region has no effect, since Zone is in %s and wins. Remove one.".formatted(ofZone.get())));
            return ofZone;
        }
        return region.map(setting -> {
            if (!isRegion(setting.value()) || ZONE.matcher(setting.value()).matches()) {
                throw Section.invalid("Region", setting, "Use a region such as eu-west-1.");
            }
            return setting.value();
        });
    }

    private static String regionOf(Setting<String> zone) {
        return ofZone(zone.value()).orElseThrow(() -> Section.invalid("Zone", zone, "Use a zone such as eu-west-1a."));
    }
}
