package io.nodeaddr.controller.kube;

/** A way to log in to the API server. It is asked before each request. */
interface Login {
    Credential credential();

    /** Called after a 401, so that a cached credential is renewed. */
    default void invalidate(Credential refused) {}
}
