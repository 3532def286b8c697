package io.nodeaddr.app.explain;

import io.nodeaddr.app.plan.KubeletProbe;
import io.nodeaddr.app.plan.NodePlan;
import io.nodeaddr.app.plan.Planner.Finding;
import io.nodeaddr.app.plan.Planner.Outcome;
import io.nodeaddr.app.terminal.OutputOptions;
import io.nodeaddr.controller.kube.NodeView;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.policy.Rule;
import io.nodeaddr.core.policy.Verdict;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * All that {@code explain} says about one Node, in the shape of the JSON output.
 *
 * @param ignoredBecause set if the Node is left alone
 */
record Explanation(
        String apiVersion,
        String kind,
        String node,
        @Nullable String ignoredBecause,
        @Nullable Found instance,
        List<Address> addresses,
        List<Present> present,
        NodePlan plan,
        List<Request> servingCertRequests) {
    static Explanation of(Finding finding, KubeletProbe.Results probes, List<Request> requests) {
        NodeView node = finding.node();
        Lookup lookup = finding.outcome().map(Outcome::lookup).orElse(null);
        return new Explanation(
                OutputOptions.API_VERSION,
                "Explanation",
                node.name(),
                finding.served().isPresent() ? null : whyIgnored(finding),
                lookup instanceof Lookup.Found found ? Found.of(found) : null,
                finding.outcome().stream()
                        .flatMap(outcome -> outcome.decision().verdicts().stream())
                        .sorted(Comparator.comparing((Verdict each) ->
                                        each.nic().map(Nic::position).orElse(Integer.MAX_VALUE))
                                .thenComparing(each -> each.nic().map(Nic::id).orElse("")))
                        .map(verdict -> Address.of(
                                verdict, probes.of(verdict).map(String::valueOf).orElse(null)))
                        .toList(),
                node.state().addresses().stream()
                        .map(each -> new Present(
                                each.type(), each.address(), node.writers().getOrDefault(each.type(), List.of())))
                        .toList(),
                NodePlan.of(finding, probes),
                requests);
    }

    private static String whyIgnored(Finding finding) {
        if (finding.outcome().isPresent()) {
            return finding.outcome().get().lookup() instanceof Lookup.Unlisted
                    ? "the hosts file does not list it"
                    : "its kubelet sets its own addresses, and the cloud has no instance for it";
        }
        return finding.ignoredBy()
                .map(label -> "it has the label " + label)
                .orElse("its providerID, " + finding.node().state().identity().providerId()
                        + ", is another provider's");
    }

    record Found(String id, String providerID, Lookup.Match foundBy, List<Interface> nics) {
        static Found of(Lookup.Found found) {
            return new Found(
                    found.instance().id(),
                    found.instance().providerId(),
                    found.match(),
                    found.instance().nics().stream()
                            .sorted(Comparator.comparing(Nic::position).thenComparing(Nic::id))
                            .map(nic -> new Interface(
                                    nic.id(),
                                    nic.network().title(),
                                    nic.kind().name().toLowerCase(Locale.ROOT).replace('_', '-'),
                                    nic.up()))
                            .toList());
        }
    }

    record Interface(String id, String network, String kind, boolean up) {}

    record Address(
            String address,
            Verdict.Source source,
            @Nullable String nic,
            @Nullable AddressType publishedAs,
            Rule rule,
            int ruleNumber,
            String reason,
            @Nullable String origin,
            @Nullable String probe) {
        static Address of(Verdict verdict, @Nullable String probe) {
            return new Address(
                    verdict.address(),
                    verdict.source(),
                    verdict.nic().map(Nic::id).orElse(null),
                    verdict.publishedAs().orElse(null),
                    verdict.reason().rule(),
                    verdict.reason().rule().number(),
                    verdict.reason().text(),
                    verdict.reason().origin().map(String::valueOf).orElse(null),
                    probe);
        }
    }

    record Present(String type, String address, List<String> writers) {}

    /** A pending request. With no objection, only the approver's absence keeps it waiting. */
    record Request(String name, List<String> objections) {}
}
