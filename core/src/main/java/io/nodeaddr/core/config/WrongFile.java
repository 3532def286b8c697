package io.nodeaddr.core.config;

import io.nodeaddr.core.model.Origin;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What people give in place of a configuration file. Consulted only after a syntax error, so no good file is refused. */
enum WrongFile {
    MANIFEST(
            "(?m)^kind: *[\"']?(Secret|ConfigMap)\\b|\"kind\" *: *\"(Secret|ConfigMap)\"",
            "this is a Kubernetes Secret or ConfigMap manifest. Give the file that it holds,"
                    + " or read a Secret in the cluster with --cloud-config-secret."),
    BASE64(
            "\\A\\s*+([A-Za-z0-9+/=]{4}\\R?){3,}+\\s*+\\z",
            "the file is still base64, as in a Secret's data. Decode it (base64 -d)."),
    CODE_FENCE("\\A\\s*+```", "the file is still in a Markdown code block. Remove the lines that start with ```."),
    CLOUDS_YAML(
            "(?m)^clouds *:|\\A\\s*+\\{\\s*+\"clouds\"",
            "this is a clouds.yaml, not a cloud.conf. Give a cloud.conf whose [Global] section has"
                    + " use-clouds = true and clouds-file = this path."),
    OPENRC(
            "(?m)^(export +)?OS_AUTH_URL=",
            "this is an openrc script, not a cloud.conf. Give the file that the CCM reads."),
    CR_ALONE("\\A(?=[^\\n]*+\\z).*?\\r[^\\r]", "lines end in CR alone. Save the file with LF or CRLF line ends.");

    private final Pattern sign;
    private final String problem;

    WrongFile(String sign, String problem) {
        this.sign = Pattern.compile(sign);
        this.problem = problem;
    }

    /** The error for the first of the suspects that the text looks like. */
    static Optional<ConfException> first(String file, String text, WrongFile... suspects) {
        return Stream.of(suspects)
                .filter(suspect -> suspect.sign.matcher(text).find())
                .findFirst()
                .map(suspect -> new ConfException(new Origin(file, 1), suspect.problem));
    }
}
