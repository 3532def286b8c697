package io.nodeaddr.vsphere;

import java.util.Optional;

/** The properties of one managed object, as the property collector gives them. */
record ManagedObject(Xml content) {
    static String faultOf(Xml missing) {
        return missing.at("fault", "fault").type();
    }

    /** Empty if it is unset. */
    Xml get(String path) {
        return content.all("propSet")
                .filter(property -> property.at("name").text().equals(path))
                .findFirst()
                .orElse(Xml.ABSENT)
                .at("val");
    }

    String text(String path) {
        return get(path).text();
    }

    /** The first property that vCenter failed to give, and why. A key that extraConfig lacks is merely unset. */
    Optional<String> missingProperty() {
        return content.all("missingSet")
                .filter(each -> !(faultOf(each).equals("InvalidProperty")
                        && each.at("path").text().startsWith("config.extraConfig")))
                .findFirst()
                .map(each -> each.at("path").text() + " (" + faultOf(each) + ")");
    }

    /** vCenter escapes three characters in the names of its inventory. */
    static String unescape(String name) {
        return name.replaceAll("(?i)%2f", "/").replaceAll("(?i)%5c", "\\\\").replace("%25", "%");
    }
}
