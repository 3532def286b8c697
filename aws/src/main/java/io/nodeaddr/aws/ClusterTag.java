package io.nodeaddr.aws;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.config.Section;
import io.nodeaddr.core.model.Setting;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The tag that makes an instance the cluster's.
 *
 * @param clusterId empty if none is configured
 */
record ClusterTag(String clusterId) {
    static final String WITHOUT_ID =
            "No Node is matched by its private DNS name, which repeats across VPCs, and no tag is checked for serving certificates. Set KubernetesClusterID in [Global].";

    private static final String PREFIX = "kubernetes.io/cluster/";
    private static final String LEGACY_KEY = "KubernetesCluster";

    /** The cluster tags among an instance's tags. */
    static List<ClusterTag> among(Map<String, String> tags) {
        Stream<String> ids =
                tags.keySet().stream().filter(key -> key.startsWith(PREFIX)).map(key -> key.substring(PREFIX.length()));
        return Stream.concat(ids, Stream.of(tags.getOrDefault(LEGACY_KEY, "")))
                .filter(id -> !id.isEmpty())
                .distinct()
                .sorted()
                .map(ClusterTag::new)
                .toList();
    }

    static ClusterTag read(Section global) {
        Optional<Setting<String>> id = global.string("KubernetesClusterID");
        Optional<Setting<String>> legacy = global.string("KubernetesClusterTag");
        if (id.isPresent()
                && legacy.isPresent()
                && !id.get().value().equals(legacy.get().value())) {
            throw Section.invalid(
                    "KubernetesClusterTag",
                    legacy.get(),
                    "KubernetesClusterID is %s. Make them equal, or remove one."
                            .formatted(Text.quote(id.get().value())));
        }
        return new ClusterTag(id.or(() -> legacy).map(Setting::value).orElse(""));
    }

    String key() {
        return PREFIX + clusterId;
    }
}
