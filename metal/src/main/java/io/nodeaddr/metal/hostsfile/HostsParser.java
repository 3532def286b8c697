package io.nodeaddr.metal.hostsfile;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.Origin;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads the syntax of {@code /etc/hosts}: on each line an address, then names, then a comment. */
final class HostsParser {
    private static final Splitter FIELDS = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings();
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.-]{0,253}");

    /** Anything else is never quoted, since a wrong file may hold secrets. */
    private static final Pattern LIKE_AN_ADDRESS =
            Pattern.compile("\\P{Alnum}*(\\d+\\.\\d+|\\p{XDigit}{0,4}:\\p{XDigit}{0,4}:).*");

    private HostsParser() {}

    static boolean startsWithAnAddress(String text) {
        return text.lines()
                .flatMap(line -> fields(line).stream())
                .findFirst()
                .flatMap(HostsParser::address)
                .isPresent();
    }

    /** Leaves out the lines of loopback, multicast and the like, which say nothing about a Node. */
    static List<HostsLine> parse(String file, String text) {
        List<HostsLine> lines = new ArrayList<>();
        Iterator<String> rest = text.lines().iterator();
        for (int number = 1; rest.hasNext(); number++) {
            List<String> fields = fields(rest.next());
            if (!fields.isEmpty()) {
                Origin origin = new Origin(file, number);
                IpAddress address = address(fields.get(0)).orElseThrow(() -> noAddress(origin, fields.get(0)));
                if (address.scope() == IpAddress.Scope.GLOBAL) {
                    lines.add(new HostsLine(number, address, names(origin, address, fields.subList(1, fields.size()))));
                }
            }
        }
        return lines;
    }

    private static List<String> fields(String line) {
        int comment = line.indexOf('#');
        return FIELDS.splitToList(comment < 0 ? line : line.substring(0, comment));
    }

    /** A link-local address may have a zone, as in fe80::1%lo0. */
    private static Optional<IpAddress> address(String field) {
        return IpAddress.parse(field.startsWith("fe80:") ? field.replaceFirst("%.*", "") : field);
    }

    private static ConfException noAddress(Origin origin, String field) {
        return new ConfException(
                origin,
                (LIKE_AN_ADDRESS.matcher(field).matches()
                                ? Text.quote(field) + " is not an IP address."
                                : "this line does not start with an IP address.")
                        + " Write one address with no prefix length, and then its names, with spaces between them.");
    }

    private static List<String> names(Origin origin, IpAddress address, List<String> fields) {
        if (fields.isEmpty()) {
            throw new ConfException(origin, address + " has no name. Add its Node's name, or remove the line.");
        }
        for (String field : fields) {
            if (IpAddress.parse(field).filter(other -> !other.equals(address)).isPresent()) {
                throw new ConfException(origin, field + " is a second address. Give each address a line of its own.");
            }
            if (!NAME.matcher(field).matches()) {
                throw new ConfException(
                        origin,
                        Text.quote(field)
                                + " is not a host name. Use letters, digits, dots and hyphens, with spaces between names and # before a comment.");
            }
        }
        return fields.stream()
                .map(name -> CharMatcher.is('.').trimTrailingFrom(Ascii.toLowerCase(name)))
                .distinct()
                .toList();
    }
}
