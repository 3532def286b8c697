package io.nodeaddr.app.pod;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.nodeaddr.app.Invocation;
import io.nodeaddr.app.Nodeaddr;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ControllerFlagsTest {
    private static final String RUN = "java -cp lib/* io.nodeaddr.app.Nodeaddr run ";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --cloud-provider=aws --listen=:1 --dry-run -v 4 | plan -o json | plan --cloud-provider=aws -o json
            --cloud_config a.conf --controllers * --master= | config check | config check --cloud-config=a.conf --master=
            --networking-config=n.conf                      | plan a b     | plan --networking-config=n.conf a b
            --probe=t                                       | explain a    | explain --probe=true a
            --serving-cert-cidr=x,y --serving-cert-cidr z   | explain a    | explain --serving-cert-cidr=x,y --serving-cert-cidr=z a
            --serving-cert-cidr=x                           | config check | config check
            --cloud-provider=aws                            | run          | run
            --cloud-provider=aws                            | --version    | --version
            --cloud-provider=aws                            | plna         | plna
            """)
    void aCommandGetsTheFlagsThatItHasToo(String controller, String given, String whole) {
        assertThat(completed(RUN + controller, given).out()).isEqualTo(whole);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/pause", "run", "/sbin/other run --master=x", "java io.nodeaddr.app.Nodeaddr plan"})
    void anotherFirstProcessGivesNothing(String process) {
        assertThat(completed(process, "plan")).isEqualTo(new Invocation(0, "plan", ""));
    }

    @Test
    void namesTheFlagsAndNotTheirValues() {
        assertThat(completed(RUN + "--master=https://me:secret@api --cloud-provider=gce", "plan")
                        .err())
                .isEqualTo("Using the running controller's --master, --cloud-provider.\n");
    }

    @Test
    void theUsersFlagReplacesTheControllers(@TempDir Path folder) throws IOException {
        Path trial = Files.writeString(folder.resolve("trial.conf"), "[Networking]\ninternal-cidr = junk\n");
        String whole = completed(
                        RUN + "--cloud-provider=gce --cloud-config=absent.conf", "config check --cloud-config=" + trial)
                .out();

        assertThat(Invocation.of(words(whole).toArray()).err()).contains("trial.conf:2:", "junk");
    }

    /** Prints the arguments that the command ends up with. */
    private static Invocation completed(String process, String arguments) {
        return Invocation.printing(terminal -> {
            ControllerFlags flags = new ControllerFlags(new Nodeaddr(Map.of(), terminal), words(process));
            terminal.out().print(String.join(" ", flags.addTo(words(arguments))));
            return 0;
        });
    }

    private static List<String> words(String line) {
        return Splitter.on(' ').splitToList(line);
    }
}
