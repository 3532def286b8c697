package io.nodeaddr.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.fabric8.kubernetes.api.model.EnvVar;
import io.nodeaddr.e2e.rig.EndToEnd;
import io.nodeaddr.e2e.rig.Lab;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where the chart's pods get cloud.conf, and the files that it names. */
@EndToEnd(tools = {"helm", "kubectl"})
class ChartFilesTest {
    private final Helm helm;

    ChartFilesTest(Lab lab) {
        helm = new Helm(lab);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            openstack  | {}                          | Secret cloud-config cloud.conf
            aws        | {}                          |
            gce        | {}                          |
            azure      | {}                          | host /etc/kubernetes/azure.json
            cloudstack | {}                          | Secret cloudstack-secret cloud-config
            vsphere    | {}                          | ConfigMap vsphere-cloud-config vsphere.conf
            openstack  | {key: other}                | Secret cloud-config other
            openstack  | {configMapName: a}          | ConfigMap a cloud.conf
            gce        | {hostPath: /etc/gce.conf}   | host /etc/gce.conf
            azure      | {secretName: a, key: other} | Secret a other
            vsphere    | {secretName: a}             | Secret a vsphere.conf
            """)
    void cloudConfComesFrom(String cloud, String cloudConfig, String source) {
        Workload workload = helm.render(values(cloud, cloudConfig));

        assertThat(workload.flag("--cloud-config").map(workload::source)).isEqualTo(Optional.ofNullable(source));
    }

    @Test
    void contentsBecomeASecret() {
        Workload workload = helm.render(values("azure", "{contents: \"a: 1\\nb: 2\\n\"}"));
        String file = workload.flag("--cloud-config").orElseThrow();

        assertThat(workload.source(file)).isEqualTo("Secret nodeaddr azure.json");
        assertThat(workload.text(file)).contains("a: 1\nb: 2\n");
    }

    @Test
    void aFileThatCloudConfNamesComesFromAKeyOrFromTheNode() {
        Workload workload =
                helm.render(values("openstack", "{files: [{path: /etc/a.pem, key: ca.cert}, {path: /etc/b.pem}]}"));

        assertThat(workload.source("/etc/a.pem")).isEqualTo("Secret cloud-config ca.cert");
        assertThat(workload.source("/etc/b.pem")).isEqualTo("host /etc/b.pem");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                                        | Secret vsphere-cloud-secret user
            {vsphere: {secretNames: [a, b]}}                          | Secret a,b user
            {extraEnv: [{name: VSPHERE_SECRETS_DIRECTORY, value: /etc/cloud}]} | ConfigMap vsphere-cloud-config user
            """)
    void theLoginOfVsphereIsWhereItsVariableSays(String values, String source) {
        Workload workload = Workload.in(helm.template(values, "--set=cloudProvider=vsphere,addressesOnly=false"));

        assertThat(workload.container().getEnv())
                .extracting(EnvVar::getName, variable -> workload.source(variable.getValue() + "/user"))
                .containsExactly(tuple("VSPHERE_SECRETS_DIRECTORY", source));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {secretName: a, hostPath: /b}     | cloudConfig has hostPath and secretName. Set only one of them.
            {configMapName: a, contents: b}   | cloudConfig has configMapName and contents. Set only one of them.
            {files: [{path: /a, key: b}]}     | cloud.conf is in no Secret or ConfigMap
            {hostPath: cloud.conf}            | hostPath
            """)
    void aMistakeIsRefused(String cloudConfig, String error) {
        assertThat(helm.refusal(values("aws", cloudConfig))).contains(error);
    }

    private static String values(String cloud, String cloudConfig) {
        return "{cloudProvider: %s, addressesOnly: false, cloudConfig: %s}".formatted(cloud, cloudConfig);
    }
}
