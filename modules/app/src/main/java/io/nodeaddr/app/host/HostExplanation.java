package io.nodeaddr.app.host;

import io.nodeaddr.app.terminal.OutputOptions;
import io.nodeaddr.app.terminal.Table;
import io.nodeaddr.app.terminal.Terminal;
import io.nodeaddr.app.terminal.Terminal.Style;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.policy.Rule;
import io.nodeaddr.core.policy.Verdict;
import io.nodeaddr.metal.host.ApiServer;
import io.nodeaddr.metal.host.NodeIp;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All that {@code host explain} says, in the shape of the JSON output.
 *
 * @param nodeIP what {@code host node-ip} prints, unless there is a problem
 */
public record HostExplanation(
        String apiVersion,
        String kind,
        @Nullable String nodeIP,
        @Nullable String problem,
        @Nullable Endpoint apiServer,
        List<Address> addresses) {

    public static HostExplanation of(NodeIp answer, Optional<ApiServer> apiServer, List<IpAddress> itsAddresses) {
        return new HostExplanation(
                OutputOptions.API_VERSION,
                "HostExplanation",
                answer.problem().isPresent() ? null : answer.value(),
                answer.problem().orElse(null),
                apiServer
                        .map(it -> new Endpoint(
                                it.host(),
                                itsAddresses.stream().map(String::valueOf).toList(),
                                it.origin().toString()))
                        .orElse(null),
                Address.allOf(answer));
    }

    public void print(Terminal terminal) {
        terminal.line(
                apiServer == null
                        ? "The API server is not known. Give --near to prefer its network."
                        : apiServer.sentence());
        terminal.line("");
        Table table = new Table("DEVICE", "ADDRESS", "VERDICT", "RULE", "WHY");
        List<Address> shown = addresses.stream().filter(Address::couldMatter).toList();
        shown.forEach(address -> table.add(
                address.chosen() ? Style.GOOD : Style.PLAIN,
                address.device(),
                address.address(),
                address.chosen() ? "node IP" : "dropped",
                String.valueOf(address.ruleNumber()),
                address.why()));
        table.print(terminal);
        if (shown.size() < addresses.size()) {
            terminal.line(
                    Style.FAINT, "Loopback and IPv6 link-local addresses are never chosen. -o json lists them too.");
        }
        terminal.line("");
        if (problem == null) {
            terminal.line(Style.HEADING, "--node-ip=" + nodeIP);
        } else {
            terminal.paragraph("", problem);
        }
    }

    record Endpoint(String host, List<String> addresses, String origin) {
        String sentence() {
            String at = addresses.equals(List.of(host))
                    ? ""
                    : addresses.isEmpty() ? ", with no usable address" : ", at " + Text.list(addresses);
            return "The API server is %s%s (%s).".formatted(host, at, origin);
        }
    }

    record Address(
            String address,
            String device,
            boolean chosen,
            Rule rule,
            int ruleNumber,
            String reason,
            @Nullable String origin) {
        static List<Address> allOf(NodeIp answer) {
            return answer.verdicts().stream()
                    .sorted(Comparator.comparing((Verdict verdict) ->
                                    verdict.nic().orElseThrow().position())
                            .thenComparing(Verdict::ip))
                    .map(verdict -> new Address(
                            verdict.address(),
                            verdict.nic().orElseThrow().id(),
                            verdict.publishedAs().isPresent()
                                    && answer.addresses().contains(verdict.ip()),
                            verdict.reason().rule(),
                            verdict.reason().rule().number(),
                            verdict.reason().rule() == Rule.HELD
                                    ? "eligible, but there is no answer"
                                    : verdict.reason().text(),
                            verdict.reason().origin().map(String::valueOf).orElse(null)))
                    .toList();
        }

        /** Every pod's device has an IPv6 link-local address, and those would bury the rest. */
        boolean couldMatter() {
            IpAddress ip = IpAddress.of(address);
            return ip.scope() == IpAddress.Scope.GLOBAL
                    || (ip.scope() == IpAddress.Scope.LINK_LOCAL && ip.family() == IpFamily.IPV4);
        }

        String why() {
            return reason + (origin == null ? "" : " (" + origin + ")");
        }
    }
}
