package io.nodeaddr.app.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nodeaddr.core.Text;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.Map;

/** Results go to stdout and all else to stderr. Every line is made printable first, wherever its text came from. */
public final class Terminal {
    private static final int WIDTH = 110;
    private static final String ERASE_LINE = "\r\u001b[K";

    private final PrintWriter out;
    private final PrintWriter err;
    private final boolean colour;
    private final boolean interactive;

    /** Progress is shown only if stderr is interactive. */
    public Terminal(PrintWriter out, PrintWriter err, boolean colour, boolean interactive) {
        this.out = out;
        this.err = err;
        this.colour = colour;
        this.interactive = interactive;
    }

    /** Java 17 cannot tell whether one stream is a terminal, so the start script says so. */
    public static Terminal ofProcess(Map<String, String> variables) {
        return of(
                writer(new FileOutputStream(FileDescriptor.out)) /* System.out would hide a failed write */,
                writer(System.err),
                Boolean.getBoolean("nodeaddr.stdout.tty"),
                Boolean.getBoolean("nodeaddr.stderr.tty"),
                variables);
    }

    static Terminal of(
            PrintWriter out, PrintWriter err, boolean outIsTty, boolean errIsTty, Map<String, String> variables) {
        boolean capable = !"dumb".equals(variables.get("TERM"));
        boolean colour =
                capable && outIsTty && variables.getOrDefault("NO_COLOR", "").isEmpty();
        return new Terminal(out, err, colour, capable && errIsTty);
    }

    private static PrintWriter writer(OutputStream stream) {
        return new PrintWriter(new BufferedWriter(new OutputStreamWriter(stream, UTF_8)));
    }

    public PrintWriter out() {
        return out;
    }

    public PrintWriter err() {
        return err;
    }

    public boolean hasColour() {
        return colour;
    }

    public void line(String text) {
        line(Style.PLAIN, text);
    }

    public void line(Style style, String text) {
        String safe = Text.printable(text).stripTrailing();
        out.print(colour && style != Style.PLAIN ? "\u001b[" + style.code + "m" + safe + "\u001b[0m\n" : safe + "\n");
    }

    /** Breaks a long text between words. */
    public void paragraph(String indent, String text) {
        String rest = Text.printable(text);
        int room = WIDTH - indent.length();
        while (rest.length() > room && rest.lastIndexOf(' ', room) > 0) {
            int end = rest.lastIndexOf(' ', room);
            line(indent + rest.substring(0, end));
            rest = rest.substring(end + 1);
        }
        line(indent + rest);
    }

    /** On stderr. */
    public synchronized void note(String text) {
        out.flush();
        err.print((interactive ? ERASE_LINE : "") + Text.printable(text) + "\n");
        err.flush();
    }

    /** An error that names its place in a file starts with that place, as editors expect. */
    public void error(String message) {
        note(message.matches("(?s)[^:]+:[0-9]+: .*") ? message : "nodeaddr: " + message);
    }

    /** Replaces the last line of progress. An empty text erases it. */
    public synchronized void progress(String text) {
        if (interactive) {
            err.print(ERASE_LINE + text);
            err.flush();
        }
    }

    public void flush() {
        out.flush();
        err.flush();
    }

    public enum Style {
        PLAIN(0),
        HEADING(1),
        FAINT(2),
        BAD(31),
        GOOD(32),
        NOTICE(33);

        private final int code;

        Style(int code) {
            this.code = code;
        }
    }
}
