package io.nodeaddr.app.run;

import io.nodeaddr.app.config.Configuration;
import io.nodeaddr.core.config.Environment;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * How to read the settings again.
 *
 * @param files cloud.conf and the file of {@code --networking-config}, as far as they are given
 * @param reader throws {@link io.nodeaddr.core.UserFacingException} if the files cannot be used
 */
record ConfigurationSource(
        List<Path> files, Map<String, String> variables, Function<Environment, Configuration> reader) {}
