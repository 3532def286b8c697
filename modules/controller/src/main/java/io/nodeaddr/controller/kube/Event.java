package io.nodeaddr.controller.kube;

/**
 * A Kubernetes Event.
 *
 * @param count how often this process has recorded the same one
 */
public record Event(Subject subject, boolean warning, String reason, String message, int count) {
    /** The object that an Event is about. */
    public record Subject(String apiVersion, String kind, String name, String uid) {
        public static Subject of(NodeView node) {
            return new Subject("v1", "Node", node.name(), node.uid());
        }

        public static Subject of(RequestView request) {
            return new Subject("certificates.k8s.io/v1", "CertificateSigningRequest", request.name(), request.uid());
        }
    }
}
