package io.nodeaddr.app.config;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.UserFacingException;
import io.nodeaddr.core.cert.ServingCertPolicy;
import io.nodeaddr.core.model.Cidr;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The flags that widen what a serving certificate may name. */
public final class ServingCertOptions {
    @Option(
            names = "--serving-cert-dns-suffix",
            paramLabel = "DOMAIN",
            split = ",",
            description = "Accept an instance's short name under this domain. You can repeat it.")
    List<String> suffixes = new ArrayList<>();

    @Option(
            names = "--serving-cert-cidr",
            paramLabel = "CIDR",
            split = ",",
            description =
                    "Accept published addresses in this range even if the cloud does not prove them. You can repeat it.")
    List<String> cidrs = new ArrayList<>();

    @Option(
            names = "--serving-cert-name-tag",
            paramLabel = "KEY",
            description = "Accept the value of this tag, label or metadata key as an instance's name.")
    String nameTag = "";

    /** Empty if there is none. */
    public String nameTag() {
        return nameTag.strip();
    }

    public boolean isGiven() {
        return !suffixes.isEmpty() || !cidrs.isEmpty() || !nameTag.isBlank();
    }

    public ServingCertPolicy policy() {
        for (String suffix : suffixes) {
            if (!suffix.matches("\\.?[A-Za-z0-9-]+(\\.[A-Za-z0-9-]+)*\\.?")) {
                throw new UserFacingException(
                        "--serving-cert-dns-suffix cannot be %s. Use a plain domain, such as nodes.example.com."
                                .formatted(Text.quote(suffix)));
            }
        }
        return new ServingCertPolicy(
                suffixes, cidrs.stream().map(ServingCertOptions::cidr).toList());
    }

    private static Cidr cidr(String text) {
        return Cidr.parse(text.strip())
                .orElseThrow(() ->
                        new UserFacingException("--serving-cert-cidr cannot be %s. Use a CIDR, such as 10.0.0.0/24."
                                .formatted(Text.quote(text))));
    }
}
