package io.nodeaddr.controller.node;

/** Puts work for one Node before work for all of them. */
public enum Priority {
    /** The Node changed, or its own look-up, write or back-off has ended. */
    URGENT,
    /** A sweep, a reload, a probe or another Node's change caused the work. */
    ROUTINE
}
