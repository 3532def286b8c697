package io.nodeaddr.core.policy.move;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.NodeState;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The checks of docs/moves.md as a pure function. A broken Node passes them, and a working one does once it is drained.
 *
 * @param probes false drops the three checks that need the kubelet
 * @param approvesCertificates whether nodeaddr gives a kubelet the certificate for its new address
 */
public record MoveChecks(boolean probes, Set<MoveCheck> skipped, boolean approvesCertificates) {
    public MoveChecks {
        skipped = Set.copyOf(skipped);
    }

    /** What has to be tried before {@link #failed} knows all. */
    public Set<Probe> probesFor(List<Move> moves, Kubelet kubelet) {
        return probes && kubelet.port() != 0
                ? moves.stream().map(Move::probe).collect(Collectors.toCollection(LinkedHashSet::new))
                : Set.of();
    }

    /** Each check once, in their order. A kubelet that has not been tried is presumed to work. */
    public List<FailedCheck> failed(List<Move> moves, Kubelet kubelet, Map<Probe, Probe.Result> results) {
        Map<MoveCheck, FailedCheck> failed = new EnumMap<>(MoveCheck.class);
        for (Move move : moves) {
            List<FailedCheck> all = new ArrayList<>(move.failedCloudChecks());
            if (!probesFor(moves, kubelet).isEmpty()) {
                Probe.Result result = results.get(move.probe());
                if (result == null) {
                    all.addAll(untried(move.probe(), kubelet));
                } else if (move.equals(moves.get(0)) || !result.isSilent()) {
                    // A kubelet that listens in one family alone is judged by the Node's first address.
                    all.addAll(tried(move.probe(), kubelet, result));
                }
            }
            all.stream()
                    .filter(each ->
                            each.check() == MoveCheck.KUBELET || !(move.requested() || skipped.contains(each.check())))
                    .forEach(each -> failed.putIfAbsent(each.check(), each));
        }
        return List.copyOf(failed.values());
    }

    /** How the operator can make the move all the same. */
    public static String howToOverrule(List<FailedCheck> failed, List<IpAddress> wanted) {
        List<String> skippable = failed.stream()
                .map(FailedCheck::check)
                .filter(check -> check != MoveCheck.KUBELET)
                .map(MoveCheck::toString)
                .toList();
        List<String> ways = new ArrayList<>();
        boolean kubeletFails = skippable.size() < failed.size();
        if (kubeletFails) {
            ways.add(
                    "If only a firewall keeps nodeaddr from the kubelet, open the port, or set --probe=false, which lets every Node move undrained.");
        }
        if (!skippable.isEmpty()) {
            ways.add("To overrule %s, run nodeaddr with --skip-move-checks=%s%s."
                    .formatted(
                            Text.list(skippable),
                            String.join(",", skippable),
                            wanted.isEmpty() || kubeletFails
                                    ? ""
                                    : ", or pin this Node's address with the annotation " + annotationFor(wanted)));
        }
        return String.join(" ", ways);
    }

    /** A declaration also fixes the IP families, so it names an address of each that the Node is to have. */
    public static String annotationFor(List<IpAddress> firstInternalIps) {
        return firstInternalIps.stream()
                .map(IpAddress::toString)
                .collect(Collectors.joining(",", NodeState.INTERNAL_IP + "=", ""));
    }

    private static List<FailedCheck> untried(Probe probe, Kubelet kubelet) {
        return kubelet.cordoned()
                ? List.of()
                : List.of(new FailedCheck(
                        MoveCheck.IN_SERVICE,
                        "The Node is not cordoned, so it waits for kubectl drain %s if its kubelet answers on %s. Add --probe to find out."
                                .formatted(kubelet.node().name(), kubelet.endpoint(probe.from()))));
    }

    private List<FailedCheck> tried(Probe probe, Kubelet kubelet, Probe.Result result) {
        NodeState node = kubelet.node();
        String oldEndpoint = kubelet.endpoint(probe.from());
        String newEndpoint = kubelet.endpoint(probe.to());
        boolean works = result.kubeletAnswersOnOld(node);
        List<FailedCheck> failed = new ArrayList<>();
        if (!result.onNew().isOpen()) {
            failed.add(new FailedCheck(
                    MoveCheck.KUBELET,
                    "The kubelet does not answer on %s, so the network may be the wrong one. Correct the setting that nodeaddr explain names, or let the kubelet listen there."
                            .formatted(newEndpoint)));
        } else if (works && !result.isAlike()) {
            failed.add(new FailedCheck(
                    MoveCheck.KUBELET,
                    "%s does not show the certificate that %s shows, so another host has that address. Check for networks whose ranges overlap."
                            .formatted(newEndpoint, oldEndpoint)));
        }
        if (works && !kubelet.cordoned()) {
            failed.add(new FailedCheck(
                    MoveCheck.IN_SERVICE,
                    "The kubelet answers on %s, and the Node is not cordoned. If it should move, run kubectl drain %s --ignore-daemonsets."
                            .formatted(oldEndpoint, node.name())));
        }
        if (works
                && result.onOld()
                        .certificate()
                        .filter(it -> wouldStopMatching(it, probe, node))
                        .isPresent()) {
            failed.add(new FailedCheck(
                    MoveCheck.CERTIFICATE,
                    "The kubelet's certificate names %s and not %s. Give it one that names both, or let it request its own and run nodeaddr with --approve-serving-certs."
                            .formatted(probe.from(), probe.to())));
        }
        return failed;
    }

    private boolean wouldStopMatching(Handshake.Certificate certificate, Probe probe, NodeState node) {
        return certificate.ips().contains(probe.from())
                && !certificate.ips().contains(probe.to())
                && !(approvesCertificates && certificate.isRequestedBy(node));
    }
}
