package io.nodeaddr.app.plan;

import io.nodeaddr.app.plan.Planner.Finding;
import io.nodeaddr.app.terminal.Terminal;
import io.nodeaddr.controller.node.Dialler;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.policy.Decision;
import io.nodeaddr.core.policy.Rule;
import io.nodeaddr.core.policy.Verdict;
import io.nodeaddr.core.policy.move.Handshake;
import io.nodeaddr.core.policy.move.Probe;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tries the kubelet's port on the addresses that the cloud confirms for a Node. */
public record KubeletProbe(Dialler dialler, Terminal terminal) {
    private static final int AT_ONCE = 128;
    private static final int DEFAULT_PORT = 10250;
    private static final Set<Rule> NEVER_CANDIDATES = Set.of(Rule.UNUSABLE, Rule.EXCLUDED, Rule.POD_NIC);

    /** Tries every candidate. */
    public Results probe(Finding finding) {
        return probe(
                        List.of(finding),
                        (unused, verdict) -> isCandidate(verdict) || isOrBecomesInternal(finding, verdict))
                .getOrDefault(finding.node().name(), Results.NONE);
    }

    /** By the Node's name. It leaves out public and secondary addresses, of which a cluster can have very many. */
    Map<String, Results> probeInternal(List<Finding> findings) {
        return probe(
                findings,
                (finding, verdict) -> isOrBecomesInternal(finding, verdict)
                        || (isCandidate(verdict)
                                && verdict.source() == Verdict.Source.NIC
                                && !verdict.markedSecondary()));
    }

    private Map<String, Results> probe(List<Finding> findings, BiPredicate<Finding, Verdict> wanted) {
        ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
        Map<String, Map<IpAddress, CompletableFuture<Handshake>>> running = new LinkedHashMap<>();
        for (Finding finding : findings) {
            int announced = finding.node().kubelet().port();
            int port = announced == 0 ? DEFAULT_PORT : announced;
            Map<IpAddress, CompletableFuture<Handshake>> own = new LinkedHashMap<>();
            finding.outcome().stream()
                    .flatMap(outcome -> confirmed(outcome.decision()))
                    .filter(verdict -> wanted.test(finding, verdict) || isMovedTo(finding, verdict))
                    .map(verdict -> verdict.range().network())
                    .distinct()
                    .forEach(ip ->
                            own.put(ip, CompletableFuture.supplyAsync(() -> dialler.shakeHands(ip, port), threads)));
            running.put(finding.node().name(), own);
        }
        threads.shutdown();
        Map<String, Results> results = new HashMap<>();
        running.forEach((name, own) -> {
            terminal.progress("Trying the kubelets: %d of %d".formatted(results.size(), running.size()));
            Map<IpAddress, Handshake> handshakes = new LinkedHashMap<>();
            own.forEach((ip, handshake) -> handshakes.put(ip, handshake.join()));
            results.put(name, new Results(handshakes));
        });
        return results;
    }

    private static Stream<Verdict> confirmed(Decision decision) {
        return decision.verdicts().stream()
                .filter(verdict -> verdict.range().isSingleHost()
                        && verdict.isConfirmed()
                        && verdict.range().network().scope() == IpAddress.Scope.GLOBAL);
    }

    private static boolean isCandidate(Verdict verdict) {
        return !NEVER_CANDIDATES.contains(verdict.reason().rule());
    }

    private static boolean isOrBecomesInternal(Finding finding, Verdict verdict) {
        return verdict.publishedAs().equals(Optional.of(AddressType.INTERNAL_IP))
                || finding.node().state().ips(AddressType.INTERNAL_IP).stream().anyMatch(verdict::isAbout);
    }

    private static boolean isMovedTo(Finding finding, Verdict verdict) {
        return finding.outcome().stream()
                .flatMap(outcome -> outcome.change().moves().stream())
                .anyMatch(move -> verdict.isAbout(move.probe().to()));
    }

    /** What one kubelet's port did on each address that was tried. */
    public record Results(Map<IpAddress, Handshake> handshakes) {
        public static final Results NONE = new Results(Map.of());

        public Optional<Handshake.Connection> of(Verdict verdict) {
            return Optional.ofNullable(handshakes.get(verdict.range().network()))
                    .filter(handshake -> verdict.range().isSingleHost())
                    .map(Handshake::connection);
        }

        /** Those of the probes that were tried. */
        Map<Probe, Probe.Result> of(Set<Probe> probes) {
            return probes.stream()
                    .filter(probe -> handshakes.containsKey(probe.to()))
                    .collect(Collectors.toMap(
                            probe -> probe, probe -> probe.run(ip -> Objects.requireNonNull(handshakes.get(ip)))));
        }

        boolean isOpen(IpAddress address) {
            return handshakes.containsKey(address) && handshakes.get(address).isOpen();
        }

        /** False also if the address was not tried. */
        boolean isClosed(IpAddress address) {
            return handshakes.containsKey(address) && !isOpen(address);
        }

        List<IpAddress> open() {
            return handshakes.keySet().stream().filter(this::isOpen).toList();
        }
    }
}
