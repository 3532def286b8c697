package io.nodeaddr.aws;

import io.nodeaddr.cloud.config.Variables;
import io.nodeaddr.cloud.http.Request;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.Section;
import io.nodeaddr.core.model.Setting;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Where the credentials come from. */
sealed interface CredentialSource {
    static CredentialSource read(Section global, Variables variables) {
        CredentialSource source = readVariables(variables);
        Optional<Setting<String>> role = global.string("RoleARN");
        Optional<Setting<String>> sourceArn = global.string("SourceARN");
        sourceArn.ifPresent(setting -> {
            if (role.isEmpty()) {
                variables
                        .file()
                        .warn(setting.origin(), "SourceARN has no effect without RoleARN. Set that too, or remove it.");
            } else if (!setting.value().startsWith("arn:") || !Request.fitsHeader(setting.value())) {
                throw Section.invalid("SourceARN", setting, "Use an ARN, which starts with arn:.");
            }
        });
        return role.<CredentialSource>map(
                        arn -> new AssumedRole(source, arn.value(), accountOf(arn), sourceArn.map(Setting::value)))
                .orElse(source);
    }

    private static CredentialSource readVariables(Variables variables) {
        Optional<Setting<String>> keyId = key(variables, "AWS_ACCESS_KEY_ID");
        if (keyId.isPresent()) {
            return new AccessKey(
                    keyId.get(),
                    key(variables, "AWS_SECRET_ACCESS_KEY")
                            .orElseThrow(() -> lacks(keyId.get(), "AWS_SECRET_ACCESS_KEY")),
                    key(variables, "AWS_SESSION_TOKEN"));
        }
        Optional<Setting<String>> tokenFile = variables.plain("AWS_WEB_IDENTITY_TOKEN_FILE");
        if (tokenFile.isPresent()) {
            Setting<String> role =
                    variables.plain("AWS_ROLE_ARN").orElseThrow(() -> lacks(tokenFile.get(), "AWS_ROLE_ARN"));
            return new WebIdentity(
                    Path.of(tokenFile.get().value()),
                    role.value(),
                    variables.plain("AWS_ROLE_SESSION_NAME").map(Setting::value));
        }
        // The SDK reads these itself. Looking for them here makes a change to either reload the settings.
        Stream.of("AWS_SHARED_CREDENTIALS_FILE", "AWS_CONFIG_FILE")
                .flatMap(name -> variables.plain(name).stream())
                .filter(path -> !variables.environment().exists(Path.of(path.value())))
                .forEach(path -> variables
                        .file()
                        .warn(
                                path.origin(),
                                "%s does not exist. Mount it, or unset the variable."
                                        .formatted(Text.quote(path.value()))));
        return new SdkChain(
                variables.plain("AWS_PROFILE").map(Setting::value).orElse(SdkChain.DEFAULT_PROFILE),
                variables
                        .secret("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI")
                        .or(() -> variables.secret("AWS_CONTAINER_CREDENTIALS_FULL_URI"))
                        .isPresent());
    }

    private static Optional<Setting<String>> key(Variables variables, String name) {
        Optional<Setting<String>> key = variables.secret(name);
        if (key.isPresent() && !Request.fitsHeader(key.get().value())) {
            throw new ConfException(
                    key.get().origin(), "the value holds white space or a character outside ASCII. Copy it again.");
        }
        return key;
    }

    private static ConfException lacks(Setting<String> present, String absent) {
        return new ConfException(
                present.origin(), "this is set, but %s is not. Set both or neither.".formatted(absent));
    }

    private static String accountOf(Setting<String> arn) {
        Matcher parts = Pattern.compile("arn:[a-z-]+:iam::([0-9]+):role/[!-~]+").matcher(arn.value());
        if (!parts.matches()) {
            throw Section.invalid("RoleARN", arn, "Use the form arn:aws:iam::111122223333:role/NAME.");
        }
        return parts.group(1);
    }

    /** A {@link Setting} does not print its value, so neither does this. */
    record AccessKey(Setting<String> id, Setting<String> secret, Optional<Setting<String>> sessionToken)
            implements CredentialSource {}

    record WebIdentity(Path tokenFile, String roleArn, Optional<String> sessionName) implements CredentialSource {}

    /** What the SDK fetches by itself: from the profile, else the container endpoint, else the instance's role. */
    record SdkChain(String profile, boolean hasContainerEndpoint) implements CredentialSource {
        static final String DEFAULT_PROFILE = "default";
    }

    /** {@code RoleARN}, on top of another source. */
    record AssumedRole(CredentialSource caller, String arn, String account, Optional<String> sourceArn)
            implements CredentialSource {}
}
