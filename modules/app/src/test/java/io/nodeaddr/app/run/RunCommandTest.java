package io.nodeaddr.app.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.app.Invocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class RunCommandTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --node-selector=site=a b              | --v=0                              | which is not a label requirement
            --lease-name=kube-system/nodeaddr     | --v=0                              | is no name for a Lease
            --lease-name=                         | --v=0                              | is no name for a Lease
            --lease-name=cloud-controller-manager | --v=0                              | looks like the Lease of a cloud-controller-manager
            --skip-move-checks=kubelet            | --v=0                              | use --probe=false
            --skip-move-checks=routes,in-servcie  | --v=0                              | "in-service"?
            --lease-name=east                     | --leader-elect-resource-name=east  | own --leader-elect-resource-name
            """)
    void aBadSelectorLeaseOrCheckIsRefusedBeforeAnythingIsRead(String flag, String other, String cause) {
        Invocation run = Invocation.of("run", flag, other, "--cloud-config=/no/such/file");

        assertThat(run.exit()).isOne();
        assertThat(run.err()).contains(cause).doesNotContain("Exception");
    }

    @ParameterizedTest
    @CsvSource({"--v=0, true", "--probe, true", "--probe=true, true", "--probe=false, false"})
    void theProbeIsOnUnlessItIsSwitchedOff(String flag, boolean expected) {
        assertThat(CommandLine.populateCommand(new RunCommand(), flag).probe).isEqualTo(expected);
    }

    @Test
    void aNameTagIsRefusedOnACloudThatHasNone(@TempDir Path folder) throws IOException {
        Path conf = Files.writeString(
                folder.resolve("vsphere.conf"), "[VirtualCenter \"127.0.0.1\"]\nuser = u\npassword = p\n");
        Invocation run = Invocation.of(
                "run", "--cloud-config=" + conf, "--approve-serving-certs", "--serving-cert-name-tag=fqdn");
        assertThat(run.exit()).isOne();
        assertThat(run.err()).contains("--serving-cert-name-tag is not available on vsphere");
    }
}
