package io.nodeaddr.openstack;

import java.util.List;

/** The text keys of {@code [Global]}, and where clouds.yaml keeps each. */
enum GlobalKey {
    AUTH_URL("auth-url", "auth.auth_url"),
    USERNAME("username", "auth.username"),
    USER_ID("user-id", "auth.user_id"),
    PASSWORD("password", "auth.password"),
    TOKEN("token", "auth.token"),
    TENANT_ID("tenant-id", "auth.project_id"),
    TENANT_NAME("tenant-name", "auth.project_name"),
    TENANT_DOMAIN_ID("tenant-domain-id", "auth.project_domain_id"),
    TENANT_DOMAIN_NAME("tenant-domain-name", "auth.project_domain_name"),
    USER_DOMAIN_ID("user-domain-id", "auth.user_domain_id"),
    USER_DOMAIN_NAME("user-domain-name", "auth.user_domain_name"),
    DOMAIN_ID("domain-id", "auth.domain_id"),
    DOMAIN_NAME("domain-name", "auth.domain_name"),
    CREDENTIAL_ID("application-credential-id", "auth.application_credential_id"),
    CREDENTIAL_NAME("application-credential-name", "auth.application_credential_name"),
    CREDENTIAL_SECRET("application-credential-secret", "auth.application_credential_secret"),
    TRUST_ID("trust-id", ""),
    TRUSTEE_ID("trustee-id", ""),
    TRUSTEE_PASSWORD("trustee-password", ""),
    REGION("region", "region_name"),
    ENDPOINT_TYPE("os-endpoint-type", "endpoint_type"),
    CA_FILE("ca-file", "cacert"),
    CA_CONTENTS("CAFileContents", ""),
    CERT_FILE("cert-file", "cert"),
    KEY_FILE("key-file", "key"),
    TLS_INSECURE("tls-insecure", "");

    static final String SECTION = "Global";

    private final String confName;
    private final String yamlPath;

    GlobalKey(String confName, String yamlPath) {
        this.confName = confName;
        this.yamlPath = yamlPath;
    }

    /** The first of these that is set counts. */
    List<String> yamlPaths() {
        if (this == ENDPOINT_TYPE) {
            return List.of(yamlPath, "interface");
        }
        return yamlPath.isEmpty() ? List.of() : List.of(yamlPath);
    }

    /** An inline CA is hidden too: it is long, and a private key may have been pasted in with it. */
    boolean isHidden() {
        return this == PASSWORD
                || this == TOKEN
                || this == CREDENTIAL_SECRET
                || this == TRUSTEE_PASSWORD
                || this == CA_CONTENTS;
    }

    /** Whether it is part of the login. A named cloud's {@code auth} block replaces all of these. */
    boolean isCredential() {
        return this != AUTH_URL && yamlPath.startsWith("auth.");
    }

    @Override
    public String toString() {
        return confName;
    }
}
