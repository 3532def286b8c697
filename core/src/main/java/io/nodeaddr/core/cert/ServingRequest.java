package io.nodeaddr.core.cert;

import io.nodeaddr.core.model.IpAddress;
import java.util.List;

/**
 * A {@code kubernetes.io/kubelet-serving} request that could be parsed. Only the requester and the groups come from the
 * API server; a node wrote the rest.
 *
 * @param subject its attributes, such as {@code O=system:nodes}
 * @param unexpected whatever else the request holds, in words: other kinds of SAN, other extensions
 */
public record ServingRequest(
        String requester,
        List<String> groups,
        List<String> usages,
        List<String> subject,
        Key key,
        boolean signatureIsValid,
        List<String> dnsNames,
        List<IpAddress> ips,
        List<String> unexpected) {
    private static final String NODE_PREFIX = "system:node:";

    public String nodeName() {
        return nodeNameOf(requester);
    }

    /** Empty if the requester is no node. */
    public static String nodeNameOf(String requester) {
        return requester.startsWith(NODE_PREFIX) ? requester.substring(NODE_PREFIX.length()) : "";
    }

    /** The size is that of the modulus or of the curve. */
    public record Key(Algorithm algorithm, int bits) {}

    public enum Algorithm {
        RSA,
        /** On one of the NIST curves. */
        ECDSA,
        ED25519,
        OTHER
    }
}
