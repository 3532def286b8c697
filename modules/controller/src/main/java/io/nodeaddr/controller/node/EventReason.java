package io.nodeaddr.controller.node;

/** The reasons of Events, other than those in {@link io.nodeaddr.core.policy.HoldReason}. */
public enum EventReason {
    /** Upstream's word for an initialised Node. */
    SYNCED("Synced", false),
    MOVED("InternalIPMoved", false),
    MOVE_WAITING("MoveWaiting", true),
    OVERWRITTEN("AddressesOverwritten", true),
    DECLARATION_CONFLICT("DeclarationAgainstSelector", true),
    STRAY_KEY("StrayKey", true),
    WRITE_REFUSED("WriteRefused", true),
    NOT_APPROVED("ServingCertNotApproved", true),
    /** The first InternalIP changed, and that was neither a move nor a repair. */
    CHANGED("InternalIPChanged", false),
    WRITE_UNDONE("WriteUndone", true),
    NO_STEP_MATCHED("NoStepMatched", true),
    /** In the default mode, someone else removed the CCM's taint. */
    INITIALISED_BY_ANOTHER("InitializedByAnother", true),
    /** A move fails a check. */
    MOVE_BLOCKED("MoveBlocked", true),
    KUBELET_SETS_ADDRESSES("KubeletSetsAddresses", true),
    NODE_IP_UNKNOWN_TO_CCM("NodeIPUnknownToCCM", true);

    private final String title;
    private final boolean warning;

    EventReason(String title, boolean warning) {
        this.title = title;
        this.warning = warning;
    }

    boolean isWarning() {
        return warning;
    }

    @Override
    public String toString() {
        return title;
    }
}
