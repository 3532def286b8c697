package io.nodeaddr.controller.kube;

import com.google.common.base.CharMatcher;
import io.nodeaddr.core.UserFacingException;

/**
 * What authenticates a request to the API server. A part that does not apply is empty.
 *
 * @param authorization the value of the Authorization header
 * @param certificate PEM text, as is the key
 */
record Credential(String authorization, String certificate, String key) {
    /** Checks the token here, since OkHttp's own error would quote it. */
    static String bearer(String token) {
        if (!CharMatcher.inRange(' ', '~').matchesAllOf(token)) {
            throw new UserFacingException(
                    "the token for the API server is not one line of ASCII. Check where the kubeconfig gets it.");
        }
        return token.isEmpty() ? "" : "Bearer " + token;
    }

    @Override
    public String toString() {
        return "a credential";
    }
}
