package io.nodeaddr.vsphere;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds a vCenter's user and password: among the keys of a mounted Secret, or else in the file. */
final class Logins {
    private static final String NUMBERED = "server_";

    private final ConfFile file;
    private final Environment environment;
    private final Path directory;

    Logins(ConfFile file, Environment environment, Optional<Setting<String>> directory) {
        this.file = file;
        this.environment = environment;
        this.directory = Path.of(directory.map(Setting::value).orElse("/etc/cloud/secrets"));
    }

    Connection.Login of(Setting<String> server, Inherited keys) {
        String host = server.value();
        Optional<Setting<String>> writtenUser = keys.secret("user");
        Optional<Setting<String>> writtenPassword = keys.secret("password");
        Optional<Setting<String>> secretName = keys.text("secret-name");
        String namespace =
                keys.text("secret-namespace").map(name -> name.value() + "/").orElse("");
        Optional<String> number = numberOf(host);
        refuse(
                mounted(host, number, "vc-session-manager-url"),
                "logins through a session manager are not supported. Give a username and a password.");
        Optional<Setting<String>> mountedUser = mounted(host, number, "username");
        Optional<Setting<String>> mountedPassword = mounted(host, number, "password");
        boolean isMounted = mountedUser.isPresent() || mountedPassword.isPresent();
        Optional<Setting<String>> user = isMounted ? mountedUser : writtenUser;
        Optional<Setting<String>> password = isMounted ? mountedPassword : writtenPassword;
        refuse(
                user.filter(name -> name.value().contains("-----BEGIN")),
                "the user is a PEM certificate, and logins by certificate are not supported. Give a user's name and password.");
        if (user.isPresent() && password.isPresent()) {
            return new Connection.Login(user.get().value(), password.get().value());
        }
        String fix = secretName
                .map(name -> "nodeaddr reads no Secret through the API, so mount the Secret "
                        + Text.printable(namespace + name.value()))
                .orElse("Set user and password, or mount a Secret");
        throw new ConfException(
                secretName.orElse(server).origin(),
                "vCenter %s has no %s. %s at %s, with the keys %1$s.username and %1$s.password. VSPHERE_SECRETS_DIRECTORY names another place."
                        .formatted(
                                host, user.isEmpty() ? "user" : "password", fix, Text.printable(directory.toString())));
    }

    private static void refuse(Optional<Setting<String>> setting, String problem) {
        if (setting.isPresent()) {
            throw new ConfException(setting.get().origin(), problem);
        }
    }

    /** The CCM cuts a final line break from the first form of key, and none from the second. */
    private Optional<Setting<String>> mounted(String host, Optional<String> number, String kind) {
        Optional<Setting<String>> found = read(host + "." + kind)
                .map(text -> text.with(text.value().replaceFirst("\n\\z", "")))
                .or(() -> number.flatMap(suffix -> read(kind + "_" + suffix)))
                .filter(text -> !text.value().isEmpty());
        found.ifPresent(text -> file.noteSecret("secrets", kind, text));
        return found;
    }

    /** The N of the key {@code server_N} that holds this host. A Secret's key cannot have an IPv6 address in it. */
    private Optional<String> numberOf(String host) {
        return Stream.ofNullable(directory.toFile().list())
                .flatMap(Arrays::stream)
                .sorted()
                .filter(key -> key.startsWith(NUMBERED)
                        && read(key)
                                .filter(text -> text.value().strip().equals(host))
                                .isPresent())
                .findFirst()
                .map(key -> key.substring(NUMBERED.length()));
    }

    private Optional<Setting<String>> read(String key) {
        return Optional.of(directory.resolve(key))
                .filter(environment::exists)
                .map(path -> new Setting<>(new String(environment.read(path), UTF_8), Origin.of(path.toString())));
    }
}
