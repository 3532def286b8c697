package io.nodeaddr.azure;

import io.nodeaddr.cloud.config.Variables;
import io.nodeaddr.cloud.http.Urls;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.model.Setting;
import java.util.Optional;
import java.util.function.BinaryOperator;

/** How to log in. None of these prints a secret. */
sealed interface Credential {
    String title();

    /** Returns the first credential that is set, in the CCM's order. A variable overrides its key. */
    static Credential read(AzureJson json, Variables variables) {
        boolean isFederated = json.isOn("useFederatedWorkloadIdentityExtension");
        Optional<Setting<String>> tokenFile = variables
                .plain("AZURE_FEDERATED_TOKEN_FILE")
                .or(() -> json.plain("aadFederatedTokenFile").filter(path -> isFederated));
        if (tokenFile.isPresent()) {
            return new Federated(App.read(json, variables), tokenFile.get());
        }
        if (json.isOn("useManagedIdentityExtension")) {
            return Managed.read(json, variables);
        }
        Optional<Setting<String>> secret =
                variables.secret("AZURE_CLIENT_SECRET").or(() -> json.secret("aadClientSecret"));
        if (secret.isPresent()) {
            return new Secret(App.read(json, variables), secret.get());
        }
        Optional<Setting<String>> path = json.plain("aadClientCertPath");
        if (path.isPresent()) {
            Setting<String> password =
                    json.secret("aadClientCertPassword").orElse(path.get().with(""));
            byte[] store = Pkcs12.read("aadClientCertPath", path.get(), password.value(), variables.environment());
            return new ClientCertificate(App.read(json, variables), path.get().with(store), password);
        }
        String problem = json.plain("aadMSIDataPlaneIdentityPath").isPresent()
                ? "aadMSIDataPlaneIdentityPath is not supported."
                : "no credentials are set.";
        throw json.error(
                problem
                        + " Set useManagedIdentityExtension, aadClientSecret or aadClientCertPath, or aadFederatedTokenFile with useFederatedWorkloadIdentityExtension.");
    }

    /** An application in Microsoft Entra ID. */
    record App(String tenant, String clientId) {
        static App read(AzureJson json, Variables variables) {
            BinaryOperator<String> either = (variable, key) -> variables
                    .plain(variable)
                    .map(setting -> AzureJson.checkedName(variable, setting))
                    .orElseGet(() -> json.requiredName(key));
            return new App(either.apply("AZURE_TENANT_ID", "tenantId"), either.apply("AZURE_CLIENT_ID", "aadClientId"));
        }
    }

    record Secret(App app, Setting<String> secret) implements Credential {
        @Override
        public String title() {
            return "the secret of client " + app.clientId();
        }
    }

    record ClientCertificate(App app, Setting<byte[]> pkcs12, Setting<String> password) implements Credential {
        @Override
        public String title() {
            return "the certificate of client " + app.clientId();
        }
    }

    /** The kubelet replaces the file's token, so it is read at each login. */
    record Federated(App app, Setting<String> tokenFile) implements Credential {
        @Override
        public String title() {
            return "the workload identity of client " + app.clientId();
        }
    }

    /**
     * An identity of the VM that nodeaddr runs on.
     *
     * @param id a client ID or a resource ID, or empty for the system-assigned identity
     */
    record Managed(String id, String metadataService) implements Credential {
        static Managed read(AzureJson json, Variables variables) {
            String service = variables
                    .plain("AZURE_POD_IDENTITY_AUTHORITY_HOST")
                    .map(url -> Urls.base(url.value())
                            .orElseThrow(
                                    () -> new ConfException(url.origin(), "this is not a URL. Give http://HOST:PORT.")))
                    .orElse("http://169.254.169.254");
            return new Managed(
                    json.plain("userAssignedIdentityID").map(Setting::value).orElse(""), service);
        }

        @Override
        public String title() {
            return id.isEmpty() ? "the VM's system-assigned identity" : "managed identity " + Text.printable(id);
        }
    }
}
