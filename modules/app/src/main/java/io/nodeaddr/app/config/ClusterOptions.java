package io.nodeaddr.app.config;

import com.google.common.base.Strings;
import io.nodeaddr.controller.kube.KubeApi;
import io.nodeaddr.controller.kube.KubeConfig;
import io.nodeaddr.core.config.Environment;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.Option;

/** The flags that name the cluster. An empty value means unset, as in a CCM. */
public final class ClusterOptions {
    @Option(
            names = "--kubeconfig",
            paramLabel = "FILE",
            description =
                    "Use this kubeconfig. Default: KUBECONFIG, then ~/.kube/config, then the pod's service account.")
    Path kubeconfig = Path.of("");

    @Option(names = "--context", paramLabel = "NAME", description = "Use this context of the kubeconfig.")
    String context = "";

    @Option(names = "--master", paramLabel = "URL", description = "Use this API server instead of the configured one.")
    String master = "";

    /** Makes no call yet. */
    public KubeApi connect(Map<String, String> variables) {
        return new KubeApi(KubeConfig.find(
                kubeconfig.toString().isEmpty() ? null : kubeconfig,
                Strings.emptyToNull(context),
                Strings.emptyToNull(master),
                new Environment(variables)));
    }
}
