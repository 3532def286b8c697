package io.nodeaddr.metal.host;

import io.nodeaddr.core.UserFacingException;
import java.util.List;

/** The {@code ip} program of iproute2. */
public interface Ip {
    /**
     * Returns what it printed.
     *
     * @throws UserFacingException if it cannot be run, or fails
     */
    String run(List<String> arguments);

    /** For messages only: nothing is ever handed to a shell. */
    static String commandLine(List<String> arguments) {
        return "`ip " + String.join(" ", arguments) + "`";
    }
}
