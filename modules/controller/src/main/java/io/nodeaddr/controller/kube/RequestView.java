package io.nodeaddr.controller.kube;

import io.nodeaddr.core.cert.ServingRequest;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * One version of a pending kubelet serving certificate request.
 *
 * @param flaws what is wrong with it whatever the cloud says
 * @param sound present if there is no flaw
 * @param created when it was made, to the second
 */
public record RequestView(
        String name, String uid, String requester, List<String> flaws, Optional<Sound> sound, Instant created) {
    /** For a request whose age is not known. Such requests count as made in the order in which they are seen. */
    public RequestView(String name, String uid, String requester, List<String> flaws, Optional<Sound> sound) {
        this(name, uid, requester, flaws, sound, Instant.EPOCH);
    }

    /**
     * A request that may be approved.
     *
     * @param object the JSON that the request was parsed from. Approval sends it back, so it is the one that was checked
     */
    public record Sound(ServingRequest request, String object) {}
}
