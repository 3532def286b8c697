package io.nodeaddr.controller.node;

import io.nodeaddr.controller.node.Patch.Part;
import java.util.Set;

/**
 * What would become of a patch for one Node now.
 *
 * @param paused the parts that have to wait after a failed write
 */
public record WriteState(Mode mode, Set<Part> paused) {
    public enum Mode {
        READY,
        /** It would be written, but a paced move would have to wait for its turn. */
        OUT_OF_MOVES,
        /** Another one is under way, and its result will change what is known. */
        WRITING,
        DRY_RUN
    }
}
