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
    public static final int LARGEST = 1024 * 1024;
    static final String SAVE_AS_UTF_8 = "Save the file as UTF-8, and not as UTF-16 or Latin-1.";
    private static final String BOM = "\uFEFF";

    private TextFile() {}

    /** Reads at most {@link #LARGEST} bytes, so that a wrong path is refused at once. */
    public static byte[] read(Path path) {
        Origin origin = Origin.of(path.toString());
        if (Files.isDirectory(path)) {
            throw new ConfException(origin, "this is a directory. Name the file inside it.");
        }
        try (InputStream in = Files.newInputStream(path)) {
            return withinLimit(origin, in.readNBytes(LARGEST + 1));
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
        ByteBuffer input = ByteBuffer.wrap(withinLimit(Origin.of(file), bytes));
        try {
            String text = UTF_8.newDecoder().decode(input).toString();
            return text.startsWith(BOM) ? text.substring(1) : text;
        } catch (CharacterCodingException e) {
            int line = 1 + CharMatcher.is('\n').countIn(new String(bytes, 0, input.position(), UTF_8));
            throw new ConfException(new Origin(file, line), "this is not UTF-8. " + SAVE_AS_UTF_8);
        }
    }

    private static byte[] withinLimit(Origin origin, byte[] bytes) {
        if (bytes.length > LARGEST) {
            throw new ConfException(origin, "the file is larger than 1 MiB. Check that this is the right path.");
        }
        return bytes;
    }
}
