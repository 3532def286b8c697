package io.nodeaddr.app.doctor;

import com.google.common.collect.Multimaps;
import com.google.common.collect.Streams;
import io.nodeaddr.app.terminal.OutputOptions;
import io.nodeaddr.core.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * All that {@code doctor} says, in the shape of the JSON output.
 *
 * @param nodes how many were examined
 * @param skipped the checks that found nothing, and could not read all that they need
 */
public record Diagnosis(
        String apiVersion, String kind, int nodes, List<Finding> findings, List<Code> skipped, List<String> notes) {

    /** Every check sees the whole cluster, and only the selected Nodes are reported. */
    public static Diagnosis of(Snapshot cluster, Predicate<String> isSelected) {
        List<ClusterNode> nodes = cluster.nodes().stream()
                .filter(node -> isSelected.test(node.name()))
                .toList();
        List<Symptom> symptoms = symptoms(cluster)
                .filter(symptom -> isSelected.test(symptom.node().name()))
                .sorted(Comparator.comparing(Symptom::code)
                        .thenComparing(symptom -> symptom.node().name()))
                .toList();
        List<Finding> findings =
                Multimaps.index(
                                symptoms,
                                symptom ->
                                        List.of(symptom.cause(), symptom.fix().advice()))
                        .asMap()
                        .values()
                        .stream()
                        .map(Finding::of)
                        .toList();
        List<Code> skipped = cluster.gaps().stream()
                .flatMap(gap -> gap.checks().stream())
                .filter(code -> findings.stream().noneMatch(finding -> finding.code() == code))
                .distinct()
                .sorted()
                .toList();
        return new Diagnosis(
                OutputOptions.API_VERSION, "Diagnosis", nodes.size(), findings, skipped, notes(cluster, nodes));
    }

    private static Stream<Symptom> symptoms(Snapshot cluster) {
        Fixes fixes = new Fixes(cluster.nodes());
        AddressChecks addresses = new AddressChecks(cluster, fixes);
        KubeletChecks kubelets = new KubeletChecks(cluster, fixes);
        return Streams.concat(
                addresses.noInternalIp(),
                addresses.sharedAddress(),
                new VirtualIpCheck(cluster, fixes).symptoms(),
                new ClusterRangeCheck(cluster, fixes).symptoms(),
                addresses.missingFamily(),
                addresses.nodeIpNotPublished(),
                new CniCheck(cluster).symptoms(),
                addresses.stalePods(),
                kubelets.calls(),
                kubelets.waitingRequests());
    }

    private static List<String> notes(Snapshot cluster, List<ClusterNode> nodes) {
        List<String> notes = new ArrayList<>();
        List<String> notReady = nodes.stream()
                .filter(node -> !node.ready())
                .map(ClusterNode::name)
                .toList();
        if (!notReady.isEmpty()) {
            notes.add("The kubelets of Nodes that are not Ready were not asked: " + Text.list(notReady) + ".");
        }
        if (nodes.stream()
                .anyMatch(node ->
                        node.distribution().tunnels() && cluster.kubelets().containsKey(node.name()))) {
            notes.add(
                    "k3s and RKE2 tunnel the call to a kubelet to its Node's loopback, so an answer proves nothing about the address. metrics-server does use the address.");
        }
        cluster.gaps().stream()
                .map(gap -> "For " + Text.list(gap.checks()) + ": " + gap.reason())
                .distinct()
                .forEach(notes::add);
        return notes;
    }

    /**
     * The Nodes that have one cause.
     *
     * @param fix the advice, followed by the commands
     */
    public record Finding(
            Code code,
            List<String> nodes,
            String message,
            String fix,
            String advice,
            List<String> commands,
            List<Evidence> evidence) {
        static Finding of(Collection<Symptom> symptoms) {
            Symptom first = symptoms.iterator().next();
            Fix fix = first.fix();
            return new Finding(
                    first.code(),
                    symptoms.stream()
                            .map(symptom -> symptom.node().name())
                            .distinct()
                            .toList(),
                    first.cause(),
                    fix.commands().isEmpty()
                            ? fix.advice()
                            : fix.advice() + " The commands are: " + String.join(" ; ", fix.commands()),
                    fix.advice(),
                    fix.commands(),
                    symptoms.stream()
                            .map(symptom -> new Evidence(symptom.node().name(), symptom.evidence()))
                            .toList());
        }
    }

    public record Evidence(String node, String text) {}
}
