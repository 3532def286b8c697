package io.nodeaddr.azure;

import com.google.common.base.Ascii;
import io.nodeaddr.cloud.config.Variables;
import io.nodeaddr.cloud.config.YamlMap;
import io.nodeaddr.cloud.http.Urls;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.config.TextFile;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Which of the Azure clouds the settings name. As in the CCM, each endpoint comes from the environment file, else from
 * Resource Manager's metadata, else from the built-in table.
 *
 * @param name as written, or empty
 * @param metadataUrl a Resource Manager to ask for the endpoints
 * @param written what the environment file of an Azure Stack gives
 * @param isStack whether it has only the older API versions of Azure Stack Hub
 */
record CloudChoice(String name, Optional<String> metadataUrl, Endpoints written, boolean isStack) {
    private static final String STACK = "AzureStackCloud";
    private static final String FILE_VARIABLE = "AZURE_ENVIRONMENT_FILEPATH";
    private static final Map<String, Endpoints> KNOWN = Map.of(
            "azurepubliccloud", Endpoints.PUBLIC,
            "azurecloud", Endpoints.PUBLIC,
            "azureusgovernmentcloud", Endpoints.US_GOVERNMENT,
            "azureusgovernment", Endpoints.US_GOVERNMENT,
            "azurechinacloud", Endpoints.CHINA);

    static CloudChoice read(AzureJson json, Variables variables) {
        Optional<Setting<String>> cloud = json.plain("cloud");
        String name = cloud.map(Setting::value).orElse("").strip();
        boolean isStack = name.equalsIgnoreCase(STACK);
        boolean hasOldApis = !json.isOn("disableAzureStackCloud") && isStack;
        Optional<String> metadataUrl =
                json.plain("resourceManagerEndpoint").map(url -> metadataUrl(url, variables.file()));
        Optional<Setting<String>> path = isStack ? variables.plain(FILE_VARIABLE) : Optional.empty();
        if (path.isPresent()) {
            Endpoints written = fromFile(path.get(), variables.environment(), metadataUrl.isPresent());
            if (metadataUrl.isEmpty() && !written.isWhole()) {
                variables
                        .file()
                        .warn(
                                Origin.of(path.get().value()),
                                "this file lacks resourceManagerEndpoint, activeDirectoryEndpoint or tokenAudience, so public Azure's is used, as in the CCM.");
            }
            return new CloudChoice(name, metadataUrl.filter(unused -> !written.isWhole()), written, hasOldApis);
        }
        if (cloud.isPresent() && builtIn(name).isEmpty() && metadataUrl.isEmpty()) {
            if (isStack) {
                throw new ConfException(
                        cloud.get().origin(),
                        "%s has no fixed endpoints. Set resourceManagerEndpoint or $%s."
                                .formatted(STACK, FILE_VARIABLE));
            }
            variables
                    .file()
                    .warn(
                            cloud.get().origin(),
                            "cloud %s is unknown, so AzurePublicCloud is used. The others are AzureUSGovernmentCloud, AzureChinaCloud and %s."
                                    .formatted(Text.quote(name), STACK));
        }
        return new CloudChoice(name, metadataUrl, Endpoints.NONE, hasOldApis);
    }

    /** Whether an entry of the metadata is this cloud's. Public Azure calls its own AzureCloud. */
    boolean isCalled(String entry) {
        return name.isEmpty()
                || name.equalsIgnoreCase(entry)
                || (isBuiltIn() && builtIn(name).equals(builtIn(entry)));
    }

    boolean isBuiltIn() {
        return builtIn(name).isPresent();
    }

    Endpoints endpoints(Endpoints discovered) {
        return written.orElse(discovered).orElse(builtIn(name).orElse(Endpoints.PUBLIC));
    }

    private static Optional<Endpoints> builtIn(String name) {
        return Optional.ofNullable(KNOWN.get(Ascii.toLowerCase(name)));
    }

    /** The error does not quote the URL, which may hold a password. */
    private static String metadataUrl(Setting<String> url, ConfFile file) {
        String base = Urls.base(url.value())
                .orElseThrow(
                        () -> new ConfException(
                                url.origin(),
                                "resourceManagerEndpoint is not a usable URL. Give one such as https://management.azure.com/."));
        if (!base.matches("(?i)https:.*|http://127\\.0\\.0\\.1:[0-9]+")) {
            file.warn(url.origin(), "resourceManagerEndpoint is plain HTTP, which exposes the credentials. Use HTTPS.");
        }
        return base;
    }

    private static Endpoints fromFile(Setting<String> path, Environment environment, boolean hasDirectory) {
        YamlMap file = YamlMap.parseIgnoringCase(path.value(), TextFile.decode(path.value(), environment.read(path)));
        UnaryOperator<String> value = key -> file.text(key).map(Setting::value).orElse("");
        return Endpoints.of(
                        value.apply("resourceManagerEndpoint"),
                        value.apply("activeDirectoryEndpoint"),
                        value.apply("tokenAudience"),
                        false)
                .filter(written -> hasDirectory || !written.equals(Endpoints.NONE))
                .orElseThrow(
                        () -> new ConfException(
                                file.origin(),
                                "this file gives no usable endpoints. Put HTTPS URLs in resourceManagerEndpoint and activeDirectoryEndpoint, and set tokenAudience."));
    }
}
