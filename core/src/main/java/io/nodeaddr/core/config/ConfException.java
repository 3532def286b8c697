package io.nodeaddr.core.config;

import io.nodeaddr.core.UserFacingException;
import io.nodeaddr.core.model.Origin;

/** A configuration that cannot be used. The message starts {@code FILE:LINE:}. */
public final class ConfException extends UserFacingException {
    public ConfException(Origin origin, String problem) {
        super(origin + ": " + problem);
    }
}
