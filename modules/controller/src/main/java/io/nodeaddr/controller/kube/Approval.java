package io.nodeaddr.controller.kube;

import java.time.Instant;

/**
 * A kubelet serving certificate request that has been approved, by anyone.
 *
 * @param created when the request was made
 */
public record Approval(String name, String requester, Instant created) {}
