package io.nodeaddr.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineTest {
    private static Invocation run(String line) {
        return Invocation.of(
                Splitter.on(' ').omitEmptyStrings().splitToList(line).toArray());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "run", "plan", "explain", "config check", "host resolve", "host check", "completion"})
    void everyCommandHasHelpWithExamplesAndAVersion(String command) {
        Invocation help = run(command + " --help");

        assertThat(help.exit()).isZero();
        assertThat(help.out().substring(help.out().indexOf("Examples:"))).contains("nodeaddr " + command);
        assertThat(run(command + " --version").out()).startsWith("nodeaddr ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            run --dryrun                              | unknown flag "--dryrun". Did you mean "--dry-run"?
            run --pasword=hunter2                     | unknown flag "--pasword".
            run --leader-elect false                  | unexpected word "false"
            run --node-status-update-frequency=30     | a duration above zero with a unit
            run --leader-elect-renew-deadline=20s     | timings do not fit together
            run --cloud-provider=opnestack            | Did you mean "openstack"?
            run --cloud-provider=openstack            | openstack needs a cloud.conf
            plna                                      | Did you mean "plan"?
            plan                                      | no cloud.conf is given
            plan                                      | its Secret with --cloud-config-secret
            plan --cloud-provider=vsphere             | its Secret with --cloud-config-secret
            plan --cloud-config /nonexistent          | from the cluster with --cloud-config-secret
            plan -o xml                               | xml
            plan --cloud-config /                     | this is a directory
            plan --cloud-config-secret cloud-config   | Use NAMESPACE/NAME
            plan --cloud-provider=gce                 | no cluster is configured
            plan --cloud-provider=gce --kubeconfig=/x | no such kubeconfig file
            explain                                   | NODE
            config                                    | Usage: nodeaddr config
            """)
    void aMistakeExitsWithOneAndNamesTheCause(String line, String cause) {
        Invocation result = run(line);

        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).contains(cause).doesNotContain("hunter2", "\tat ", "Exception");
    }

    @Test
    void outputThatCannotBeWrittenIsAnError() {
        Invocation result = Invocation.printing(terminal -> {
            terminal.out().close();
            return new Nodeaddr(Map.of(), terminal).execute("--version");
        });

        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.err()).contains("cut short");
    }

    @Test
    void completionKnowsCommandsFlagsAndProviders() {
        assertThat(run("completion bash").out()).contains("explain", "--cloud-config-secret", "openstack");
    }
}
