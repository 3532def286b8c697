package io.nodeaddr.controller.node;

/** How far a Node is from its Decision. In lower case, these names are the {@code state} label of {@code nodeaddr_nodes}. */
public enum SyncState {
    SETTLED,
    /** It waits for the cloud's first answer, for a probe's first result, or for a write. */
    PENDING,
    HELD,
    MOVE_WAITING,
    /** Another writer or admission keeps undoing what is written, and the next repair waits. */
    OVERWRITTEN,
    IGNORED
}
