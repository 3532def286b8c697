package io.nodeaddr.controller.kube;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.UserFacingException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A label selector in kubectl's syntax. The API server applies it. It is checked here too, since a watch that is refused
 * is retried for ever.
 *
 * @param text empty for all Nodes
 */
public record NodeSelector(String text) {
    private static final int LONGEST = 4096;
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?");
    private static final Splitter OUTSIDE_BRACKETS =
            Splitter.onPattern(",(?![^(]*\\))").trimResults();
    private static final Pattern REQUIREMENT = Pattern.compile("""
            !\\s*(?<absent>\\S+)
            | (?<key>[^\\s!=<>(),]+)
              ( \\s*(==?|!=)(?<value>[^,]*) | \\s*[<>]\\s*\\d{1,18} | \\s+(in|notin)\\s*\\((?<values>[^()]*)\\) )?
            """, Pattern.COMMENTS);

    public static final NodeSelector ALL = new NodeSelector("");

    /** Throws {@link UserFacingException} if the API server would refuse it. */
    public NodeSelector {
        text = text.strip();
        if (text.length() > LONGEST) {
            throw new UserFacingException("the Node selector is longer than " + LONGEST + " characters. Shorten it.");
        }
        for (String requirement : OUTSIDE_BRACKETS.split(text)) {
            if (!text.isEmpty() && !isValid(requirement)) {
                throw new UserFacingException(
                        "the Node selector has %s, which is not a label requirement. Write it as for kubectl --selector, such as site=east, 'site in (east,west)' or '!site', with commas between requirements."
                                .formatted(Text.quote(requirement)));
            }
        }
    }

    public boolean takesAll() {
        return text.isEmpty();
    }

    private static boolean isValid(String requirement) {
        Matcher parts = REQUIREMENT.matcher(requirement);
        if (!parts.matches()) {
            return false;
        }
        String key = parts.group(parts.group("key") == null ? "absent" : "key");
        String values = Strings.nullToEmpty(parts.group(parts.group("value") == null ? "values" : "value"));
        int slash = key.indexOf('/');
        return (slash < 0 || DnsName.isValid(key.substring(0, slash)))
                && NAME.matcher(key.substring(slash + 1)).matches()
                && Splitter.on(',')
                        .trimResults()
                        .omitEmptyStrings()
                        .splitToStream(values)
                        .allMatch(NAME.asMatchPredicate());
    }
}
