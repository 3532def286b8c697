package io.nodeaddr.app.run;

import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.Logger;

/** Silences the libraries that log through java.util.logging, since their output can hold credentials. */
public final class Logging {
    private Logging() {}

    public static void silence() {
        LogManager.getLogManager().reset();
        Logger.getLogger("").setLevel(Level.OFF);
    }
}
