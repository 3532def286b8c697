package io.nodeaddr.core.config;

import io.nodeaddr.core.config.Entry.Header;
import io.nodeaddr.core.model.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * The INI dialect of gcfg 1.2.3, which the CCMs read. No Java library agrees with it on escapes and bare keys.
 * Errors never quote the line, since it may hold a secret.
 */
final class GcfgParser {
    private static final int END = -1;
    private static final String QUOTE_IT = "Put the value in double quotes, with \\\\ for \\ and \\\" for \".";

    private final String file;
    private final String text;
    private int position;
    private int line = 1;

    private GcfgParser(String file, String text) {
        this.file = file;
        this.text = text;
    }

    /** Passes each header to the consumer, since a section may have no entry. */
    static List<Entry> parse(String file, String text, Consumer<Header> headers) {
        return new GcfgParser(file, text).entries(headers);
    }

    private List<Entry> entries(Consumer<Header> headers) {
        List<Entry> entries = new ArrayList<>();
        Header header = null;
        while (peek() != END) {
            skipBlanks();
            if (peek() == '[') {
                header = header();
                headers.accept(header);
            } else if (!atLineEnd()) {
                if (header == null) {
                    throw error("this line comes before any section. Put a header such as [Global] above it.");
                }
                entries.add(entry(header));
            }
            skipRestOfLine();
        }
        return entries;
    }

    private Header header() {
        next();
        skipBlanks();
        String section = name("a section name");
        skipBlanks();
        String subsection = peek() == '"' ? subsection() : "";
        skipBlanks();
        if (peek() != ']') {
            throw unexpected("the section header is not closed. Write it as [name] or [name \"subsection\"].");
        }
        next();
        skipBlanks();
        if (!atLineEnd()) {
            throw error("only a comment may follow a section header. Move the rest to a line of its own.");
        }
        return new Header(file, section, subsection, line);
    }

    private String subsection() {
        StringBuilder name = new StringBuilder();
        next();
        while (peek() != '"') {
            if (peek() == END || peek() == '\n') {
                throw error("the subsection name has no closing quote. Add one.");
            }
            if (peek() == '\\') {
                next();
                if (peek() != '\\' && peek() != '"') {
                    throw error("a subsection name allows only the escapes \\\\ and \\\". Remove the backslash.");
                }
            }
            name.appendCodePoint(next());
        }
        next();
        if (name.isEmpty()) {
            throw error("the subsection name is empty. Name it, or remove the quotes.");
        }
        return name.toString();
    }

    private Entry entry(Header header) {
        int firstLine = line;
        String key = name("a key");
        skipBlanks();
        if (atLineEnd()) {
            return new Entry(header, key, null, firstLine, false);
        }
        if (peek() != '=') {
            throw unexpected("the key is not followed by \"=\". Write it as key = value.");
        }
        next();
        skipBlanks();
        String value = value();
        boolean touchesComment = (peek() == '#' || peek() == ';') && " \t\"".indexOf(text.charAt(position - 1)) < 0;
        boolean isAllComment = value.isEmpty() && atComment() && !isBlankOrEnd(position + 1);
        return new Entry(header, key, value, firstLine, touchesComment || isAllComment);
    }

    private String name(String what) {
        if (peek() == END || !Character.isLetter(peek())) {
            throw unexpected(what + " must start with a letter. Correct the line, or start it with # as a comment.");
        }
        int start = position;
        while (peek() == '-' || (peek() != END && Character.isLetterOrDigit(peek()))) {
            next();
        }
        if (peek() == '_' || peek() == '.') {
            throw error("%s may hold only letters, digits and \"-\". Replace each \"%c\" with \"-\"."
                    .formatted(what, peek()));
        }
        return text.substring(start, position);
    }

    private String value() {
        StringBuilder value = new StringBuilder();
        int kept = 0; // the length without trailing blanks
        boolean quoted = false;
        while (quoted || !atLineEnd()) {
            if (peek() == END || peek() == '\n') {
                throw error("a double quote is not closed on this line. " + QUOTE_IT);
            }
            int character = next();
            if (character == '"') {
                quoted = !quoted;
            } else if (character == '\\') {
                value.append(escape(quoted));
            } else if (character != '\r') {
                value.appendCodePoint(character);
            }
            if (quoted || !isBlank(character)) {
                kept = value.length();
            }
        }
        return value.substring(0, kept);
    }

    private String escape(boolean quoted) {
        if (!quoted && peek() == '\r') {
            next();
        }
        String meaning = switch (peek()) {
            case '"' -> "\"";
            case '\n' -> quoted ? null : "";
            case '\\' -> quoted ? "\\" : null;
            case 'n' -> quoted ? "\n" : null;
            case 't' -> quoted ? "\t" : null;
            default -> null;
        };
        if (meaning == null) {
            throw error("the value has a backslash that starts no known escape. " + QUOTE_IT);
        }
        next();
        return meaning;
    }

    private void skipBlanks() {
        while (isBlank(peek())) {
            next();
        }
    }

    private void skipRestOfLine() {
        int character = 0;
        while (peek() != END && character != '\n') {
            character = next();
        }
    }

    private static boolean isBlank(int character) {
        return character == ' ' || character == '\t' || character == '\r';
    }

    private boolean isBlankOrEnd(int index) {
        return index >= text.length() || Character.isWhitespace(text.charAt(index));
    }

    private boolean atComment() {
        return peek() == '#' || peek() == ';';
    }

    private boolean atLineEnd() {
        return peek() == END || peek() == '\n' || atComment();
    }

    private int peek() {
        int character = position < text.length() ? text.codePointAt(position) : END;
        if (character == '\0') { // gcfg refuses it even in a comment
            throw error("the line has a NUL byte. " + TextFile.SAVE_AS_UTF_8);
        }
        return character;
    }

    private int next() {
        int character = peek();
        position += Character.charCount(character);
        if (character == '\n') {
            line++;
        }
        return character;
    }

    /** Also names an invisible character, since the line would look right to its reader. */
    private ConfException unexpected(String problem) {
        return error(peek() == END ? problem : problem + Invisible.hint(Character.toString(peek())));
    }

    private ConfException error(String problem) {
        return new ConfException(new Origin(file, line), problem);
    }
}
