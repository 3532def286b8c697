package io.nodeaddr.metal.host;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.TextFile;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.Origin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The file that hands the answer to systemd, or to k3s and RKE2 if it is YAML. It is also the memory of the last answer. */
public record NodeIpFile(Path path) {
    private static final String HEADER = "# Written by nodeaddr host node-ip, for the device ";
    private static final Pattern SETTING = Pattern.compile("(?:NODE_IP=|node-ip:)\\s*[\"']?([\\p{XDigit}.:, ]*)[\"']?");

    /** The last answer, and the device that had its first address. That is empty if it is not known. */
    public record Earlier(List<IpAddress> addresses, String device) {
        public static final Earlier NONE = new Earlier(List.of(), "");
    }

    /** Refuses a file that holds anything else, since {@link #write} would destroy that. */
    public Earlier read() {
        if (Files.notExists(path)) {
            return Earlier.NONE;
        }
        List<IpAddress> addresses = List.of();
        String device = "";
        List<String> lines = TextFile.decode(path.toString(), TextFile.read(path))
                .lines()
                .map(String::strip)
                .toList();
        for (int index = 0; index < lines.size(); index++) {
            String line = lines.get(index);
            Matcher setting = SETTING.matcher(line);
            if (setting.matches()) {
                addresses = Splitter.on(',')
                        .trimResults()
                        .splitToStream(setting.group(1))
                        .flatMap(text -> IpAddress.parse(text).stream())
                        .toList();
            } else if (line.startsWith(HEADER)) {
                device = CharMatcher.is('.').trimTrailingFrom(line.substring(HEADER.length()));
            } else if (!line.isEmpty() && !line.startsWith("#")) {
                throw new ConfException(
                        new Origin(path.toString(), index + 1),
                        "this line would be lost, since --write replaces the whole file. Name a file for the node IP alone.");
            }
        }
        return new Earlier(addresses, device);
    }

    /** In one step, so that neither a reader nor a power cut finds half of it. */
    public void write(NodeIp answer) {
        String setting = path.toString().matches("(?is).*\\.ya?ml") ? "node-ip: \"%s\"" : "NODE_IP=%s";
        String text = HEADER + Text.printable(answer.device()) + ".\n" + setting.formatted(answer.value()) + "\n";
        try {
            if (Files.exists(path) && Files.readString(path).equals(text)) {
                return; // so that a full disk keeps no kubelet from starting
            }
            Path folder = Files.createDirectories(
                    path.toAbsolutePath().resolveSibling("").normalize());
            Path draft = Files.createTempFile(
                    folder,
                    ".nodeaddr",
                    ".tmp",
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-r--r--")));
            try {
                Files.writeString(draft, text, StandardOpenOption.SYNC);
                Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw new ConfException(
                    Origin.of(path.toString()),
                    "cannot be written. Run this as root, and check that the disk is writable and not full.");
        }
    }
}
