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
 * All that a configuration reads beside cloud.conf itself. It remembers each file that was read or looked for, so that
 * a change to any of them can be noticed.
 */
public final class Environment {
    private static final String ABSENT = "absent";
    private static final String SUPPLY_IT =
            " To supply a file that is only on the CCM's host, use --cloud-file PATH=FILE.";

    private final Map<String, String> variables;
    private final Map<String, byte[]> standIns;
    private final Map<Path, String> digests = new ConcurrentHashMap<>();

    public Environment(Map<String, String> variables) {
        this(variables, Map.of());
    }

    /**
     * Stand-ins are contents for the paths that the settings name. One that is given by its whole path always counts.
     * One that is given by its file name, as a Secret's other keys are, counts if the path does not exist here.
     */
    public Environment(Map<String, String> variables, Map<String, byte[]> standIns) {
        this.variables = Map.copyOf(variables);
        this.standIns = Map.copyOf(standIns);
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
        return Files.exists(path) || standIn(path).isPresent();
    }

    /** Throws {@link ConfException} if the file cannot be read, or is too large. */
    public byte[] read(Path path) {
        digests.put(path, ABSENT);
        byte[] bytes = standIn(path).orElseGet(() -> TextFile.read(path));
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
                    e.getMessage() + Invisible.remark(path.value()) + (standIns.isEmpty() ? "" : SUPPLY_IT));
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

    private Optional<byte[]> standIn(Path path) {
        return Optional.ofNullable(standIns.get(path.toAbsolutePath().toString()))
                .or(() -> Optional.ofNullable(standIns.get(String.valueOf(path.getFileName())))
                        .filter(bytes -> !Files.exists(path)));
    }

    private static String digestNow(Path path) {
        try {
            return Files.isRegularFile(path) ? digest(TextFile.read(path)) : ABSENT;
        } catch (ConfException e) {
            return ABSENT;
        }
    }

    private static String digest(byte[] bytes) {
        return Hashing.sha256().hashBytes(bytes).toString();
    }
}
