package io.nodeaddr.app.run;

/** Silences the libraries that log through java.util.logging, since their output can hold credentials. */
public final class Logging {
    private Logging() {}

    /** Takes effect when a library first logs. Starting that framework now would open every jar. */
    public static void silence() {
        System.setProperty("java.util.logging.config.class", NoHandlers.class.getName());
    }

    /** The framework makes one of these in place of reading a configuration, and so has nowhere to write. */
    public static final class NoHandlers {}
}
