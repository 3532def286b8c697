package io.nodeaddr.core.policy.move;

import java.util.Locale;

/** What a move has to pass. The names are flag values, metric labels and part of the JSON output. */
public enum MoveCheck {
    KUBELET,
    IN_SERVICE,
    CERTIFICATE,
    LOAD_BALANCERS,
    ROUTES;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
