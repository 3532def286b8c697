package io.nodeaddr.openstack;

import com.google.common.base.CharMatcher;
import io.nodeaddr.cloud.lookup.Candidates;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** How the name of a server becomes the host name of its guest, and so the name of a Node. */
final class ServerNames {
    private static final int MAX_HOSTNAME_LENGTH = 63;
    private static final CharMatcher LATIN_1 = CharMatcher.inRange('\0', '\u00ff');
    private static final Pattern NOT_IN_HOSTNAME = Pattern.compile("[^\\p{L}\\p{N}-]");
    private static final Pattern SPECIAL = Pattern.compile("[\\\\.+*?()\\[\\]{}^$]");

    /** Nova's and Neutron's defaults, which every site has. */
    private static final Set<String> NO_DOMAIN = Set.of("", ".novalocal", ".openstacklocal");

    private ServerNames() {}

    /** The host name that Nova derives from a server's name and hands to the guest. */
    static String hostnameOf(String name) {
        String kept = LATIN_1.retainFrom(name);
        String dashed = CharMatcher.anyOf(" _.")
                .replaceFrom(kept.substring(0, Math.min(kept.length(), MAX_HOSTNAME_LENGTH)), '-');
        return CharMatcher.is('-')
                .trimFrom(NOT_IN_HOSTNAME.matcher(dashed).replaceAll(""))
                .toLowerCase(Locale.ROOT);
    }

    /** The first labels that the server's Node could have. */
    static Set<String> labelsOf(String name) {
        return Set.copyOf(List.of(Candidates.labelOf(name), hostnameOf(name)));
    }

    /**
     * A rough filter for the servers that have this label. On MySQL, Nova escapes each | itself, which would undo ours.
     */
    static String patternFor(String label) {
        String literal = SPECIAL.matcher(label).replaceAll("\\\\$0").replace('|', '.');
        String end = label.length() >= MAX_HOSTNAME_LENGTH - 1 ? "" : "[^a-z0-9]*(\\..*)?$";
        return "^[^a-z0-9]*" + literal.replace("-", "[^a-z0-9]+") + end;
    }

    /** False if the two share only their first label, and their domains show that they are in different sites. */
    static boolean mayBeOneHost(String nodeName, String serverName) {
        String ofNode = Candidates.domainOf(nodeName).toLowerCase(Locale.ROOT);
        String ofServer = Candidates.domainOf(serverName).toLowerCase(Locale.ROOT);
        return hostnameOf(serverName).equals(Candidates.labelOf(nodeName))
                || NO_DOMAIN.contains(ofNode)
                || NO_DOMAIN.contains(ofServer)
                || (ofNode + ".").startsWith(ofServer + ".")
                || (ofServer + ".").startsWith(ofNode + ".");
    }
}
