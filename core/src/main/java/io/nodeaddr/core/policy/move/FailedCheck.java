package io.nodeaddr.core.policy.move;

/**
 * Why a move waits.
 *
 * @param message the cause and the fix, in whole sentences
 */
public record FailedCheck(MoveCheck check, String message) {
    @Override
    public String toString() {
        return "Check " + check + ": " + message;
    }
}
