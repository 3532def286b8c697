package io.nodeaddr.cloud;

import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.config.TextFile;
import java.util.List;
import java.util.Map;

/** The entry point of one cloud's module. Nothing here loads the cloud's SDK, so that all providers can be listed. */
public interface CloudProvider {
    /** The value of {@code --cloud-provider}. */
    String name();

    /** Other values of {@code --cloud-provider} that mean this cloud. */
    default List<String> aliases() {
        return List.of();
    }

    /** What messages call its file. */
    default String fileTitle() {
        return "a cloud.conf";
    }

    /** In bytes. */
    default int largestFile() {
        return TextFile.LARGEST;
    }

    /** Whether its file may have another syntax than gcfg's, which it then takes from {@link ConfFile#otherText}. */
    default boolean readsOtherSyntax() {
        return false;
    }

    /** Whether the file has a key that only this cloud uses. */
    boolean recognises(ConfFile file);

    /** Whether the cloud cannot be reached without a cloud.conf. */
    boolean needsFile();

    /** Whether a providerID is this cloud's, well-formed or not. A Node with any other is left alone. */
    boolean owns(String providerId);

    /** Labels, with their values, that mark a Node as no instance of this cloud. Such a Node is left alone too. */
    default Map<String, String> ignoreLabels() {
        return Map.of();
    }

    /**
     * Reads the cloud's keys and the files that they name, and makes no network call.
     *
     * @throws io.nodeaddr.core.config.ConfException if the settings cannot work
     */
    CloudConfig read(ConfFile file, Environment environment);
}
