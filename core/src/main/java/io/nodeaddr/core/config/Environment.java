package io.nodeaddr.core.config;

import com.google.common.hash.Hashing;
import io.nodeaddr.core.model.Setting;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The environment variables and files that a configuration reads. It keeps a digest of each file that was read or looked
 * for, so that a change can trigger a reload.
 */
public final class Environment {
    private static final String ABSENT = "absent";
    private static final String CLOUD_FILE_HINT =
            " To supply a file that is only on the CCM's host, use --cloud-file PATH=FILE.";

    private final Map<String, String> variables;
    private final Map<String, byte[]> overrides;
    private final Map<Path, String> digests = new ConcurrentHashMap<>();

    public Environment(Map<String, String> variables) {
        this(variables, Map.of());
    }

    /**
     * Overrides supply the contents of files that the settings name. One that is keyed by a whole path always applies. One
     * that is keyed by a file name, as the keys of a Secret are, applies only if the path does not exist.
     */
    public Environment(Map<String, String> variables, Map<String, byte[]> overrides) {
        this.variables = Map.copyOf(variables);
        this.overrides = Map.copyOf(overrides);
    }

    /** An empty variable counts as unset. */
    public Optional<String> variable(String name) {
        return Optional.ofNullable(variables.get(name)).filter(value -> !value.isEmpty());
    }

    public Set<String> variableNames() {
        return variables.keySet();
    }

    public boolean exists(Path path) {
        digests.computeIfAbsent(path, Environment::digestNow);
        return Files.exists(path) || override(path).isPresent();
    }

    /** Throws {@link ConfException} if the file cannot be read, or is too large. */
    public byte[] read(Path path) {
        return read(path, TextFile.LARGEST);
    }

    public byte[] read(Path path, int largest) {
        digests.put(path, ABSENT);
        byte[] bytes = override(path).orElseGet(() -> TextFile.read(path, largest));
        if (Files.isRegularFile(path)) { // a pipe would be empty the next time, which is no change
            digests.put(path, digest(bytes));
        }
        return bytes;
    }

    /** Reads the file that a setting names. An error starts with the setting's line. */
    public byte[] read(Setting<String> path) {
        try {
            return read(Path.of(path.value()));
        } catch (ConfException e) {
            throw new ConfException(
                    path.origin(),
                    e.getMessage() + Invisible.hint(path.value()) + (overrides.isEmpty() ? "" : CLOUD_FILE_HINT));
        }
    }

    /** The digest of each file as it was when first asked for. */
    public Map<Path, String> files() {
        return Map.copyOf(digests);
    }

    /** Compares contents, so that a Secret volume's symlink swap counts and a mere touch does not. */
    public boolean filesChanged() {
        return digests.entrySet().stream()
                .anyMatch(file -> !digestNow(file.getKey()).equals(file.getValue()));
    }

    private Optional<byte[]> override(Path path) {
        return Optional.ofNullable(overrides.get(path.toAbsolutePath().toString()))
                .or(() -> Optional.ofNullable(overrides.get(String.valueOf(path.getFileName())))
                        .filter(bytes -> !Files.exists(path)));
    }

    private static String digestNow(Path path) {
        try {
            return Files.isRegularFile(path) ? digest(TextFile.read(path, TextFile.LARGEST_OF_ALL)) : ABSENT;
        } catch (ConfException e) {
            return ABSENT;
        }
    }

    private static String digest(byte[] bytes) {
        return Hashing.sha256().hashBytes(bytes).toString();
    }
}
