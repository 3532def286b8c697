package io.nodeaddr.openstack;

import io.nodeaddr.cloud.config.Variables;
import io.nodeaddr.cloud.http.Pem;
import io.nodeaddr.cloud.http.Tls;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.config.Environment;
import java.util.List;
import java.util.Optional;

/** Reads the keys for the trusted CAs and the client certificate. */
final class TlsSettings {
    private TlsSettings() {}

    static Tls read(GlobalSettings settings, Variables variables) {
        Environment environment = variables.environment();
        String insecure = settings.text(GlobalKey.TLS_INSECURE);
        if (!List.of("", "true", "false").contains(insecure)) {
            settings.warn(
                    GlobalKey.TLS_INSECURE,
                    "tls-insecure = %s counts as false, here and in the CCM. Write exactly true or false."
                            .formatted(Text.quote(insecure)));
        }
        return new Tls(
                file(GlobalKey.CA_FILE, settings, environment)
                        .or(() -> settings.get(GlobalKey.CA_CONTENTS)
                                .map(text -> new Pem(GlobalKey.CA_CONTENTS.toString(), text)))
                        .map(Pem::certificates)
                        .orElseGet(variables::systemRoots),
                identity(settings, environment),
                insecure.equals("true"),
                Optional.empty());
    }

    private static Optional<Pem.Identity> identity(GlobalSettings settings, Environment environment) {
        if (settings.has(GlobalKey.CERT_FILE) != settings.has(GlobalKey.KEY_FILE)) {
            settings.warn(
                    settings.has(GlobalKey.KEY_FILE) ? GlobalKey.KEY_FILE : GlobalKey.CERT_FILE,
                    "a client certificate needs both cert-file and key-file, so none is used. Set the other too.");
            return Optional.empty();
        }
        return file(GlobalKey.KEY_FILE, settings, environment)
                .flatMap(key -> file(GlobalKey.CERT_FILE, settings, environment).map(key::keyOf));
    }

    private static Optional<Pem> file(GlobalKey key, GlobalSettings settings, Environment environment) {
        return settings.get(key).map(path -> Pem.read(key.toString(), path, environment));
    }
}
