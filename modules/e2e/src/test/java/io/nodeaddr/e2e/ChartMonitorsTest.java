package io.nodeaddr.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.e2e.rig.EndToEnd;
import io.nodeaddr.e2e.rig.Lab;
import io.nodeaddr.e2e.rig.Programs;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** The chart's objects for the Prometheus Operator. */
@EndToEnd(tools = "helm")
class ChartMonitorsTest {
    private static final Path ALERTS = Programs.ROOT.resolve("deploy/monitoring/alerts.yaml");
    private static final Pattern SERIES = Pattern.compile("nodeaddr_\\w+(\\{[^}]*})?");
    private static final String EAST = """
            cloudProvider: aws
            addressesOnly: true
            site: {name: east, selector: {matchLabels: {site: east}}}
            metrics:
              expose: true
              podMonitor: {enabled: true, labels: {release: monitors}}
              prometheusRule: {enabled: true, labels: {release: rules}}
            """;

    private final Helm helm;

    ChartMonitorsTest(Lab lab) {
        helm = new Helm(lab);
    }

    @Test
    void thePodMonitorFindsThePortOfThisReleasesPods() {
        Manifests manifests = helm.template(EAST);
        Workload workload = Workload.in(manifests);
        JsonNode monitor = manifests.tree("PodMonitor");
        JsonNode endpoint = monitor.at("/spec/podMetricsEndpoints/0");

        assertThat(monitor.at("/metadata/labels/release").asString()).isEqualTo("monitors");
        assertThat(monitor.requiredAt("/spec/selector"))
                .isEqualTo(manifests.tree("Deployment").at("/spec/selector"));
        assertThat(endpoint.path("port").asString())
                .isEqualTo(workload.container().getPorts().get(0).getName());
        assertThat(endpoint.at("/relabelings/0/replacement").asString()).isEqualTo("nodeaddr-east");
        assertThat(workload.flag("--listen")).contains("0.0.0.0:" + workload.port());
    }

    @Test
    void theRulesAreTheAlertsForThisReleasesJob() {
        JsonNode rule = helm.template(EAST).tree("PrometheusRule");
        List<String> expressions = rule.findValuesAsString("expr");

        assertThat(rule.at("/metadata/labels/release").asString()).isEqualTo("rules");
        assertThat(expressions.stream()
                        .flatMap(each -> SERIES.matcher(each).results().map(MatchResult::group)))
                .isNotEmpty()
                .allMatch(series -> series.contains("{job=\"nodeaddr-east\""));
        rule.findParents("expr")
                .forEach(alert -> ((ObjectNode) alert)
                        .put(
                                "expr",
                                alert.path("expr").asString().replaceAll("\\{job=\"[^\"]*\"}|job=\"[^\"]*\",", "")));
        assertThat(rule.path("spec")).isEqualTo(YAMLMapper.shared().readTree(ALERTS));
    }

    @Test
    void aPodMonitorThatCouldReachNothingIsRefused() {
        assertThat(helm.refusal(EAST, "--set=metrics.expose=false"))
                .contains("metrics.podMonitor needs metrics.expose=true");
    }
}
