package io.nodeaddr.vsphere;

import com.google.common.base.Splitter;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import java.util.List;
import java.util.Optional;

/** One section, in either form of the file. Keys are asked for by their gcfg spelling. */
interface Keys {
    Optional<Setting<String>> text(String key);

    Optional<Setting<String>> secret(String key);

    Optional<Setting<Boolean>> flag(String key);

    /** A comma list in gcfg, and a list in YAML. */
    List<Setting<String>> items(String key);

    /** Keys that the CCM knows, and that do not concern Nodes. */
    void ignore(String... keys);

    /** The key as this form spells it. */
    String spelling(String key);

    Origin origin();

    static List<Setting<String>> split(Optional<Setting<String>> line, char separator) {
        return line.stream()
                .flatMap(whole -> Splitter.on(separator)
                        .trimResults()
                        .omitEmptyStrings()
                        .splitToStream(whole.value())
                        .map(whole::with))
                .toList();
    }
}
