package io.nodeaddr.controller.node;

/** Keeps work that concerns one Node in front of work that concerns all of them. */
public enum Priority {
    /** The Node itself changed, or something that was under way for it has ended. */
    URGENT,
    /** A sweep or a reload came by. */
    ROUTINE
}
