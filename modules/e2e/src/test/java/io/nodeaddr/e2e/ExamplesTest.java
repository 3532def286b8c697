package io.nodeaddr.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.app.config.Configuration;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.e2e.rig.EndToEnd;
import io.nodeaddr.e2e.rig.Lab;
import io.nodeaddr.e2e.rig.Programs;
import io.nodeaddr.e2e.rig.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The values in deploy/examples are rendered. No distribution is installed. */
@EndToEnd(tools = {"helm", "kubectl"})
class ExamplesTest {
    private static final Path EXAMPLES = Programs.ROOT.resolve("deploy/examples");

    private final Helm helm;

    ExamplesTest(Lab lab) {
        helm = new Helm(lab);
    }

    @ParameterizedTest
    @MethodSource("examples")
    void eachLeavesTheCcmAloneKeepsEveryCheckAndNamesItsSource(Path example) {
        String values = Scratch.read(example);

        assertThat(helm.render(values).container().getArgs())
                .contains("--addresses-only")
                .noneMatch(argument -> argument.matches("--(probe|skip-move-checks).*"));
        assertThat(values).contains("\n# Source: ");
    }

    /** The paths that each distribution writes into its cloud.conf, or gives its CCM as the system's CA bundle. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kubespray | /etc/kubernetes/external-openstack-cacert.pem | Secret external-openstack-cloud-config ca.cert
            magnum    | /etc/config/ca.crt                            | Secret cloud-config ca.crt
            openshift | /etc/openstack/secret/clouds.yaml             | Secret openstack-cloud-credentials clouds.yaml
            openshift | /etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem | ConfigMap ccm-trusted-ca tls-ca-bundle.pem
            """)
    void aFileThatCloudConfNamesIsThere(String example, String file, String source) {
        assertThat(render(example).source(file)).isEqualTo(source);
    }

    @ParameterizedTest
    @CsvSource({
        "eks, eks.amazonaws.com/role-arn",
        "gke, iam.gke.io/gcp-service-account",
        "aks, azure.workload.identity/client-id"
    })
    void aManagedClusterRunsItOnWorkersUnderAWorkloadIdentity(String example, String annotation) {
        Workload workload = render(example);

        assertThat(workload.pod().getAffinity()).isNull();
        assertThat(workload.manifests()
                        .tree("ServiceAccount")
                        .at("/metadata/annotations")
                        .propertyNames())
                .containsExactly(annotation);
    }

    @Test
    void theFileForAksIsEnoughBesideTheWebhooksVariables(Lab lab) {
        Workload workload = render("aks");
        String file = workload.flag("--cloud-config").flatMap(workload::text).orElseThrow();
        Environment webhook = new Environment(Map.of(
                "AZURE_CLIENT_ID", "client",
                "AZURE_TENANT_ID", "tenant",
                "AZURE_FEDERATED_TOKEN_FILE",
                        lab.scratch().write("token", "token").toString()));

        Configuration read =
                Configuration.read("azure", Optional.of(ConfFile.open("azure.json", file.getBytes(UTF_8))), webhook);

        assertThat(read.file().warnings()).isEmpty();
    }

    static List<Path> examples() throws IOException {
        try (Stream<Path> files = Files.list(EXAMPLES)) {
            return files.sorted().toList();
        }
    }

    private Workload render(String example) {
        return Workload.in(helm.template(Scratch.read(EXAMPLES.resolve(example + ".yaml"))));
    }
}
