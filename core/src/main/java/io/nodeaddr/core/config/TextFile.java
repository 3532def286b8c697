package io.nodeaddr.core.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import io.nodeaddr.core.model.Origin;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads a configuration file of any format. */
public final class TextFile {
    public static final int MIB = 1024 * 1024;

    /** The limit of any file but a hosts file. */
    public static final int LARGEST = MIB;

    /** What a hosts file may have, which is enough for 50,000 lines with long names. */
    public static final int LARGEST_OF_ALL = 8 * MIB;

    static final String SAVE_AS_UTF_8 = "Save the file as UTF-8, and not as UTF-16 or Latin-1.";
    private static final String BOM = "\uFEFF";

    private TextFile() {}

    public static byte[] read(Path path) {
        return read(path, LARGEST);
    }

    /** Reads at most that many bytes, so that a wrong path is refused at once. */
    static byte[] read(Path path, int largest) {
        Origin origin = Origin.of(path.toString());
        if (Files.isDirectory(path)) {
            throw new ConfException(origin, "this is a directory. Name the file inside it.");
        }
        try (InputStream in = Files.newInputStream(path)) {
            return withinLimit(origin, in.readNBytes(largest + 1), largest);
        } catch (NoSuchFileException e) {
            throw new ConfException(origin, "no such file. Check the path, and that its volume is mounted.");
        } catch (AccessDeniedException e) {
            throw new ConfException(origin, "permission denied. Let the user that runs nodeaddr read it.");
        } catch (IOException e) {
            throw new ConfException(origin, "cannot be read (" + e.getMessage() + "). Check the path.");
        }
    }

    /** The text without a byte-order mark. Refuses what is not UTF-8. */
    public static String decode(String file, byte[] bytes) {
        ByteBuffer input = ByteBuffer.wrap(bytes);
        try {
            String text = UTF_8.newDecoder().decode(input).toString();
            return text.startsWith(BOM) ? text.substring(1) : text;
        } catch (CharacterCodingException e) {
            int line = 1 + CharMatcher.is('\n').countIn(new String(bytes, 0, input.position(), UTF_8));
            throw new ConfException(new Origin(file, line), "this is not UTF-8. " + SAVE_AS_UTF_8);
        }
    }

    private static byte[] withinLimit(Origin origin, byte[] bytes, int largest) {
        if (bytes.length > largest) {
            throw new ConfException(
                    origin,
                    "the file is larger than %d MiB. Check that this is the right path.".formatted(largest / MIB));
        }
        return bytes;
    }
}
