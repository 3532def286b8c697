package io.nodeaddr.cloud.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.config.TextFile;
import io.nodeaddr.core.model.Origin;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.Certificate;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import nl.altindag.ssl.util.CertificateUtils;

/** The CAs that a Go program trusts where its settings name none. As in Go, what cannot be read is skipped. */
public final class SystemRoots {
    public static final String FILE = "SSL_CERT_FILE";
    public static final String DIRECTORIES = "SSL_CERT_DIR";

    /** A sentence that says how to add to them. */
    public static final String FIX = "If it has a private CA, name a file with that in " + FILE + ".";

    /** Only the first that exists counts. OpenShift mounts its bundle as the last but one. */
    private static final List<String> USUAL_FILES = List.of(
            "/etc/ssl/certs/ca-certificates.crt",
            "/etc/pki/tls/certs/ca-bundle.crt",
            "/etc/ssl/ca-bundle.pem",
            "/etc/pki/tls/cacert.pem",
            "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
            "/etc/ssl/cert.pem");

    private static final String USUAL_DIRECTORIES = "/etc/ssl/certs:/etc/pki/tls/certs";

    private SystemRoots() {}

    /** At least one. The environment watches the bundle alone, since a directory may hold hundreds of files. */
    public static List<Certificate> read(Environment environment) {
        Optional<String> file = environment.variable(FILE).map(String::strip);
        Optional<String> directories = environment.variable(DIRECTORIES).map(String::strip);
        Optional<Path> bundle = file.map(Path::of)
                .or(() -> USUAL_FILES.stream()
                        .map(Path::of)
                        .filter(Files::isReadable)
                        .findFirst());
        Set<Certificate> roots = new LinkedHashSet<>();
        bundle.ifPresent(path -> roots.addAll(inBundle(path, environment)));
        Set<Path> seen = new HashSet<>(bundle.stream().toList());
        Splitter.on(':')
                .splitToStream(directories.orElse(USUAL_DIRECTORIES))
                .flatMap(directory -> Stream.ofNullable(new File(directory).listFiles(File::isFile)))
                .flatMap(Stream::of)
                .forEach(each -> roots.addAll(inFile(each.toPath(), seen)));
        // The image keeps its public roots in the JVM's store. Like Go's defaults, they are left out only if both
        // variables are set.
        if (file.isEmpty() || directories.isEmpty()) {
            roots.addAll(CertificateUtils.getJdkTrustedCertificates());
        }
        if (roots.isEmpty()) {
            throw new ConfException(
                    Origin.of("$" + FILE),
                    "neither this file nor %s holds a PEM certificate, so no server can be trusted. Correct or unset one."
                            .formatted(DIRECTORIES));
        }
        return List.copyOf(roots);
    }

    public static List<Certificate> inBundle(Path path, Environment environment) {
        try {
            return parse(environment.read(path));
        } catch (ConfException e) {
            return List.of();
        }
    }

    /** Most entries of such a directory are links to the others. */
    private static List<Certificate> inFile(Path path, Set<Path> seen) {
        try {
            return seen.add(path.toRealPath()) ? parse(TextFile.read(path)) : List.of();
        } catch (IOException | ConfException e) {
            return List.of();
        }
    }

    private static List<Certificate> parse(byte[] pem) {
        return List.copyOf(Pem.certificatesIn(new String(pem, UTF_8)));
    }
}
