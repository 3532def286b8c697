package io.nodeaddr.vsphere;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nodeaddr.cloud.config.YamlMap;
import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.model.IpAddress;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.zip.GZIPInputStream;

/** Reads cloud-init's {@code guestinfo.metadata}, which is YAML or JSON in base64. */
final class Metadata {
    private Metadata() {}

    /** In the order of the file. None if it cannot be read, since these only rank addresses. */
    static List<IpAddress> staticAddresses(String base64) {
        try {
            YamlMap metadata = parse(base64, false);
            Optional<YamlMap> network = switch (metadata.own("network.encoding").orElse("")) {
                case "base64", "b64" -> metadata.own("network").map(text -> parse(text, false));
                case "gzip+base64", "gz+b64" -> metadata.own("network").map(text -> parse(text, true));
                default -> metadata.map("network");
            };
            return network.flatMap(config -> config.map("ethernets")).stream()
                    .flatMap(guestNics ->
                            guestNics.keys().stream().flatMap(guestNic -> guestNics.map(guestNic).stream()))
                    .flatMap(guestNic -> guestNic.list("addresses").stream())
                    .flatMap(address -> IpAddress.parse(address.value().replaceFirst("/.*", "")).stream())
                    .toList();
        } catch (ConfException | IllegalArgumentException | UncheckedIOException e) {
            return List.of();
        }
    }

    private static YamlMap parse(String base64, boolean gzipped) {
        InputStream decoded = new ByteArrayInputStream(Base64.getMimeDecoder().decode(base64));
        try (InputStream in = gzipped ? new GZIPInputStream(decoded) : decoded) {
            return YamlMap.parse("guestinfo.metadata", new String(in.readNBytes(64 * 1024), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
