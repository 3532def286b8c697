package io.nodeaddr.vsphere;

import com.google.common.base.CaseFormat;
import io.nodeaddr.cloud.config.YamlMap;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Section;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds a line that switches the CCM's NSX-T load balancers on. Any of these keys does, and so does any class. */
final class NsxtLoadBalancer {
    private static final List<String> KEYS =
            List.of("size", "lb-service-id", "tier1-gateway-path", "ip-pool-id", "ip-pool-name");

    private NsxtLoadBalancer() {}

    static Optional<Origin> inGcfg(ConfFile file) {
        Section section = file.section("LoadBalancer");
        return Stream.concat(
                        KEYS.stream()
                                .flatMap(key -> section.asWritten(key).stream())
                                .filter(line -> !line.value().isEmpty())
                                .map(Setting::origin),
                        file.namedSubsections("LoadBalancerClass").stream().map(Section::origin))
                .findFirst();
    }

    static Optional<Origin> inYaml(YamlMap root) {
        return KEYS.stream()
                .map(key -> "loadBalancer." + CaseFormat.LOWER_HYPHEN.to(CaseFormat.LOWER_CAMEL, key))
                .flatMap(path -> root.text(path).stream())
                .map(Setting::origin)
                .findFirst()
                .or(() -> root.map("loadBalancerClass")
                        .filter(classes -> !classes.keys().isEmpty())
                        .map(YamlMap::origin));
    }
}
