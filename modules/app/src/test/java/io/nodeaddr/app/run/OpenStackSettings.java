package io.nodeaddr.app.run;

import io.nodeaddr.app.config.Configuration;
import io.nodeaddr.core.config.ConfFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

final class OpenStackSettings {
    private OpenStackSettings() {}

    static ConfigurationSource in(Path path) {
        return new ConfigurationSource(
                List.of(path),
                Map.of(),
                environment -> Configuration.read(
                        "openstack",
                        Optional.of(ConfFile.parse(path.toString(), environment.read(path))),
                        environment));
    }
}
