package io.nodeaddr.openstack;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.config.ConfException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The login that upstream would send to Keystone for the same settings. */
final class KeystoneLogin {
    private final GlobalSettings settings;
    private final String title;
    private final Map<String, Object> auth = new LinkedHashMap<>();

    /** Throws {@link ConfException} if the settings are not enough to log in. */
    KeystoneLogin(GlobalSettings settings) {
        this.settings = settings;
        boolean trust = settings.has(GlobalKey.TRUST_ID);
        GlobalKey password =
                trust && settings.has(GlobalKey.TRUSTEE_PASSWORD) ? GlobalKey.TRUSTEE_PASSWORD : GlobalKey.PASSWORD;
        Optional<GlobalKey> credential =
                first(GlobalKey.CREDENTIAL_ID, GlobalKey.CREDENTIAL_NAME, GlobalKey.CREDENTIAL_SECRET);
        Optional<Map<String, Object>> scope = trust
                ? Optional.of(Map.of("OS-TRUST:trust", Map.of("id", settings.text(GlobalKey.TRUST_ID))))
                : credential.isPresent() ? Optional.empty() : project().map(project -> Map.of("project", project));
        if (settings.has(GlobalKey.TOKEN)) {
            if (scope.isEmpty()) {
                throw settings.error(
                        GlobalKey.TOKEN, "a token needs a project. Set tenant-id, and no application credential.");
            }
            title = "the token";
            identify("token", Map.of("id", settings.text(GlobalKey.TOKEN)));
        } else if (settings.has(password)) {
            title = "the password of user " + Text.quote(settings.text(userKey(password)));
            Map<String, Object> user = user(password);
            user.put("password", settings.text(password));
            identify("password", Map.of("user", user));
            if (scope.isEmpty()) {
                settings.warn(
                        password,
                        credential.isPresent()
                                ? "the password wins over the application credential, and logs in to the user's default project. Remove one of the two."
                                : "no project is set, so the login gets the user's default project. Set tenant-id.");
            }
        } else if (credential.isPresent()) {
            title = "the application credential";
            identify("application_credential", applicationCredential(credential.get()));
        } else {
            throw settings.error(
                    GlobalKey.PASSWORD,
                    "there is no password, application credential or token. Set application-credential-id and"
                            + " application-credential-secret, or username and password.");
        }
        scope.ifPresent(value -> auth.put("scope", value));
    }

    /** What is sent, in words that hold no secret. */
    String title() {
        return title;
    }

    /** The {@code auth} object of the login request, secret included. */
    Map<String, Object> body() {
        return auth;
    }

    private void identify(String method, Map<String, Object> proof) {
        auth.put("identity", Map.of("methods", List.of(method), method, proof));
    }

    private Map<String, Object> applicationCredential(GlobalKey given) {
        if (!settings.has(GlobalKey.CREDENTIAL_SECRET)) {
            throw settings.error(given, "the application credential has no secret. Set application-credential-secret.");
        }
        String secret = settings.text(GlobalKey.CREDENTIAL_SECRET);
        return switch (given) {
            case CREDENTIAL_ID -> Map.of("id", settings.text(given), "secret", secret);
            case CREDENTIAL_NAME -> Map.of("name", settings.text(given), "secret", secret, "user", user(given));
            default ->
                throw settings.error(given, "the application credential has no ID. Set application-credential-id.");
        };
    }

    private GlobalKey userKey(GlobalKey neededBy) {
        if (settings.has(GlobalKey.TRUST_ID) && settings.has(GlobalKey.TRUSTEE_ID)) {
            return GlobalKey.TRUSTEE_ID;
        }
        return first(GlobalKey.USER_ID, GlobalKey.USERNAME)
                .orElseThrow(() -> settings.error(
                        neededBy, neededBy + " needs a user. Set user-id, or username and user-domain-name."));
    }

    private Map<String, Object> user(GlobalKey neededBy) {
        GlobalKey key = userKey(neededBy);
        if (key == GlobalKey.USERNAME) {
            return new LinkedHashMap<>(Map.of(
                    "name",
                    settings.text(key),
                    "domain",
                    domain(key, GlobalKey.USER_DOMAIN_ID, GlobalKey.USER_DOMAIN_NAME)));
        }
        return new LinkedHashMap<>(Map.of("id", settings.text(key)));
    }

    private Optional<Map<String, Object>> project() {
        return first(GlobalKey.TENANT_ID, GlobalKey.TENANT_NAME)
                .map(key -> key == GlobalKey.TENANT_ID
                        ? Map.of("id", settings.text(key))
                        : Map.of(
                                "name",
                                settings.text(key),
                                "domain",
                                domain(key, GlobalKey.TENANT_DOMAIN_ID, GlobalKey.TENANT_DOMAIN_NAME)));
    }

    private Map<String, String> domain(GlobalKey neededBy, GlobalKey id, GlobalKey name) {
        // For a project, upstream takes any ID before any name. For a user, it refuses to choose.
        GlobalKey key = (neededBy == GlobalKey.TENANT_NAME
                        ? first(id, GlobalKey.DOMAIN_ID, name, GlobalKey.DOMAIN_NAME)
                        : first(id, name, GlobalKey.DOMAIN_ID, GlobalKey.DOMAIN_NAME))
                .orElseThrow(() -> settings.error(
                        neededBy,
                        "%s needs a domain. Set %s or domain-name; on most clouds it is Default."
                                .formatted(neededBy, name)));
        return Map.of(key == id || key == GlobalKey.DOMAIN_ID ? "id" : "name", settings.text(key));
    }

    private Optional<GlobalKey> first(GlobalKey... keys) {
        return Stream.of(keys).filter(settings::has).findFirst();
    }
}
