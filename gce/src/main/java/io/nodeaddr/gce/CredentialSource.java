package io.nodeaddr.gce;

import com.google.gson.JsonObject;
import io.nodeaddr.cloud.http.Urls;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.config.Section;
import io.nodeaddr.core.config.TextFile;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Where access tokens come from, as {@code token-url} chooses. */
sealed interface CredentialSource {
    String KEY_VARIABLE = "GOOGLE_APPLICATION_CREDENTIALS";

    /** The identity that logs in, in a few words. */
    String title();

    static CredentialSource read(ConfFile file, Section global, Environment environment) {
        Optional<Setting<String>> url = global.string("token-url");
        Optional<Setting<String>> body = global.secret("token-body");
        if (url.isPresent() && !url.get().value().equals("nil")) {
            // The error does not quote the URL, which may hold a password.
            String problem = "token-url is not a usable URL. Give an http or https URL, the word nil, or nothing.";
            return new TokenUrl(
                    Urls.web(url.get().value())
                            .orElseThrow(() -> new ConfException(url.get().origin(), problem)),
                    body);
        }
        body.ifPresent(unused -> file.warn(unused.origin(), "token-body has no effect unless token-url is a URL."));
        if (url.isPresent()) {
            return applicationDefault(environment, url.get().origin());
        }
        if (environment.variable(KEY_VARIABLE).isPresent()) {
            file.warn(
                    global.origin(),
                    KEY_VARIABLE + " has no effect, since tokens come from the metadata server."
                            + " To use it, set token-url = nil.");
        }
        return new VmAccount();
    }

    /** Google's search order, over an {@link Environment} so that a changed file is noticed. */
    private static CredentialSource applicationDefault(Environment environment, Origin origin) {
        Optional<Path> path = environment
                .variable(KEY_VARIABLE)
                .map(Path::of)
                .or(() -> gcloudFile(environment).filter(environment::exists));
        if (path.isPresent()) {
            Setting<String> name = new Setting<>(path.get().toString(), origin);
            return KeyFile.parse(name.value(), environment.read(name));
        }
        if (environment.variable("NO_GCE_CHECK").filter(Boolean::parseBoolean).isPresent()) {
            throw new ConfException(
                    origin,
                    "there is no credentials file, and NO_GCE_CHECK rules out the metadata server. Set %s."
                            .formatted(KEY_VARIABLE));
        }
        return new VmAccount();
    }

    private static Optional<Path> gcloudFile(Environment environment) {
        return environment
                .variable("CLOUDSDK_CONFIG")
                .map(Path::of)
                .or(() -> environment.variable("HOME").map(home -> Path.of(home, ".config", "gcloud")))
                .map(folder -> folder.resolve("application_default_credentials.json"));
    }

    /** The metadata server's token. */
    record VmAccount() implements CredentialSource {
        @Override
        public String title() {
            return "the VM's service account";
        }
    }

    /** A service that trades the metadata server's token for another. */
    record TokenUrl(URI url, Optional<Setting<String>> body) implements CredentialSource {
        @Override
        public String title() {
            return "the account that " + Urls.host(url) + " gives tokens for";
        }
    }

    /** A credentials file, which Google's auth library reads. */
    record KeyFile(String title, Setting<String> json) implements CredentialSource {
        private static final List<String> TYPES = List.of(
                "service_account",
                "authorized_user",
                "external_account",
                "external_account_authorized_user",
                "impersonated_service_account");

        private static KeyFile parse(String name, byte[] bytes) {
            Origin origin = new Origin(name, 1);
            String text = TextFile.decode(name, bytes);
            JsonObject json = Json.object(text);
            String type = Json.text(json, "type");
            if (!TYPES.contains(type)) {
                throw new ConfException(
                        origin,
                        "this is not a Google credentials file. Give JSON whose \"type\" is one of: %s."
                                .formatted(Text.list(TYPES)));
            }
            String email = Json.text(json, "client_email");
            return new KeyFile(
                    email.isEmpty() ? "the " + type + " in " + Text.printable(name) : Text.printable(email),
                    new Setting<>(text, Origin.of(name)));
        }
    }
}
