package io.nodeaddr.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.e2e.rig.EndToEnd;
import io.nodeaddr.e2e.rig.Lab;
import io.nodeaddr.e2e.rig.ReleasedChart;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The chart drops a check of a move only when the operator says so. */
@EndToEnd(tools = {"helm", "git"})
class ChartMovesTest {
    private static final String REQUIRED = "cloudProvider: aws\naddressesOnly: true\n";

    private final Lab lab;
    private final Helm helm;

    ChartMovesTest(Lab lab) {
        this.lab = lab;
        helm = new Helm(lab);
    }

    @AfterEach
    void uninstall() {
        helm.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                            |
            probe: true                                   |
            probe: null                                   |
            probe: false                                  | --probe=false
            skipMoveChecks: [in-service]                  | --skip-move-checks=in-service
            skipMoveChecks: [certificate, load-balancers, routes] | --skip-move-checks=certificate,load-balancers,routes
            """)
    void onlyADroppedCheckIsAFlag(String values, String flag) {
        assertThat(checkFlags(helm.template(REQUIRED + values)))
                .isEqualTo(Stream.ofNullable(flag).toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"[kubelet]", "[route]", "routes"})
    void onlyAListOfChecksThatCanBeSkippedIsTaken(String checks) {
        assertThat(helm.refusal(REQUIRED + "skipMoveChecks: " + checks)).contains("skipMoveChecks");
    }

    @Test
    void theNotesSayWhenAWorkingNodeMoves() {
        helm.install("nodeaddr", REQUIRED);
        assertThat(helm.notes("nodeaddr"))
                .contains("only once it is cordoned", "kubectl get events --field-selector reason=MoveBlocked -A")
                .doesNotContain("Warning");

        helm.upgradeReusingValues("nodeaddr", "probe: false");
        assertThat(helm.notes("nodeaddr"))
                .contains("working Nodes move undrained")
                .doesNotContain("once it is cordoned");
    }

    @Test
    void anUpgradeDoesNotTakeTheOldDefaultOfProbeForAChoice() {
        helm.install("nodeaddr", ReleasedChart.V0_2_0.archive(lab), REQUIRED);

        assertThat(helm.refusedUpgrade("nodeaddr", "{}", "--reuse-values"))
                .contains("probe is false", "--reset-then-reuse-values");
        assertThat(checkFlags(helm.upgrade("nodeaddr", "{}", "--reset-then-reuse-values")
                        .manifests()))
                .isEmpty();
    }

    @Test
    void anUpgradeThatReusesTheValuesOfAProbingReleaseKeepsItsModeAndEveryCheck() {
        helm.install("nodeaddr", ReleasedChart.V0_2_0.archive(lab), "{cloudProvider: aws, probe: true}");

        Workload after = helm.upgradeReusingValues("nodeaddr", "{}");

        assertThat(after.has("--addresses-only")).isFalse();
        assertThat(checkFlags(after.manifests())).isEmpty();
    }

    private static List<String> checkFlags(Manifests manifests) {
        return Workload.pods(manifests).get(0).getContainers().get(0).getArgs().stream()
                .filter(argument -> argument.matches("--(probe|skip-move-checks).*"))
                .toList();
    }
}
