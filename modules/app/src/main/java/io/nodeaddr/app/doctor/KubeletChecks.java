package io.nodeaddr.app.doctor;

import io.nodeaddr.core.Text;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The checks on the way from the API server to a kubelet. */
record KubeletChecks(Snapshot cluster, Fixes fixes) {

    Stream<Symptom> calls() {
        boolean allFailAlike = cluster.kubelets().values().stream()
                        .map(KubeletCall::outcome)
                        .distinct()
                        .count()
                == 1;
        return cluster.nodes().stream()
                .flatMap(node -> Stream.ofNullable(cluster.kubelets().get(node.name()))
                        .flatMap(call -> symptom(node, call, allFailAlike).stream()));
    }

    /** A Node whose call has failed for want of that certificate is named once. */
    Stream<Symptom> waitingRequests() {
        return cluster.nodes().stream()
                .filter(node -> cluster.waitingRequests().containsKey(node.name()))
                .filter(node -> Stream.ofNullable(cluster.kubelets().get(node.name()))
                        .noneMatch(call -> call.outcome() == KubeletCall.Outcome.NO_CERTIFICATE))
                .map(node -> new Symptom(
                        Code.KUBELET_CERTIFICATE,
                        node,
                        "The kubelet's newest request for a serving certificate has waited for more than five minutes.",
                        "request " + cluster.waitingRequests().get(node.name()) + " is Pending",
                        fixes.forCertificate(node)));
    }

    private Optional<Symptom> symptom(ClusterNode node, KubeletCall call, boolean allFailAlike) {
        Function<String, Optional<Symptom>> onTheWay = cause -> unreachable(
                node,
                call,
                cause
                        + (allFailAlike
                                ? " Every kubelet that was asked fails alike, so a firewall is as likely a cause as an address."
                                : ""),
                fixes.forAddress(node)
                        .after(
                                "Check that the control plane may reach port 10250 of the address. If it may, the address is the wrong one."));
        return switch (call.outcome()) {
            case ANSWERED, FORBIDDEN, NOT_TRIED -> Optional.empty();
            case TIMEOUT ->
                onTheWay.apply("The API server's call to the kubelet times out, and so do kubectl logs and exec.");
            case REFUSED ->
                onTheWay.apply(
                        "The API server's call to the kubelet is refused, so the kubelet does not listen on that address.");
            case NO_ROUTE -> onTheWay.apply("The API server has no route to the kubelet's address.");
            case OTHER_ERROR ->
                onTheWay.apply("The API server's call to the kubelet fails, and so do kubectl logs and exec.");
            case NAME_NOT_RESOLVED ->
                unreachable(
                        node,
                        call,
                        "The API server calls the kubelet by a name that does not resolve.",
                        Fix.of(
                                "Start the API server with --kubelet-preferred-address-types=InternalIP,ExternalIP,Hostname."));
            case NO_TUNNEL ->
                unreachable(
                        node,
                        call,
                        "The tunnel from the API server to the Node does not lead to its kubelet.",
                        Fix.of(
                                "Read the log of the konnectivity agent, or on k3s and RKE2 that of the Node's agent, and check that it reaches every control-plane node."));
            case NO_CERTIFICATE ->
                certificate(
                        node, call, "The kubelet has no serving certificate, since nothing has approved its request.");
            case BAD_CERTIFICATE ->
                certificate(
                        node,
                        call,
                        "The API server does not accept the kubelet's serving certificate for that address.");
        };
    }

    private static Optional<Symptom> unreachable(ClusterNode node, KubeletCall call, String cause, Fix fix) {
        String evidence =
                call.detail() + "; its InternalIP is " + Text.list(node.state().firstInternalIps());
        return Optional.of(new Symptom(Code.KUBELET_UNREACHABLE, node, cause, evidence, fix));
    }

    private Optional<Symptom> certificate(ClusterNode node, KubeletCall call, String cause) {
        return Optional.of(
                new Symptom(Code.KUBELET_CERTIFICATE, node, cause, call.detail(), fixes.forCertificate(node)));
    }
}
