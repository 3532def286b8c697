package io.nodeaddr.controller.node;

/** What the {@link WriteQueue} would do with a patch for one Node now. */
enum WriteState {
    READY,
    /** It would send the patch, but a paced move would have to wait for a token. */
    OUT_OF_MOVES,
    /** Another patch of the Node is in flight. */
    WRITING,
    DRY_RUN
}
