package io.nodeaddr.e2e.rig;

import java.util.Optional;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.support.TypeBasedParameterResolver;

/** Gives each test a new {@link Cluster}. Where none can run the class is skipped, or under -Dpods.required it fails. */
public final class ClusterExtension extends TypeBasedParameterResolver<Cluster>
        implements ExecutionCondition, AfterEachCallback {
    private static final Namespace OURS = Namespace.create(ClusterExtension.class);
    private static final String[] TOOLS = {
        "kubelet",
        "kube-scheduler",
        "kube-controller-manager",
        "kubectl",
        "helm",
        "socat",
        "crane",
        "docker-registry",
        "keepalived",
        "dnsmasq",
        "busybox",
        "systemctl",
        "openssl"
    };

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        // src/test/pods/bin/java leaves it empty when it has isolated this JVM.
        Optional<String> obstacle = Optional.of(
                        System.getProperty("pods.obstacle", "mvn verify -P image must run them"))
                .filter(text -> !text.isEmpty())
                .or(() -> Programs.whatIsMissing(TOOLS));
        if (obstacle.isEmpty()) {
            return ConditionEvaluationResult.enabled("a container runs here");
        }
        if (Boolean.getBoolean("pods.required")) {
            throw new IllegalStateException("the pod tests are required, but " + obstacle.get());
        }
        System.out.printf(
                "SKIPPED the pod tests of %s: %s. See modules/e2e/README.md.%n",
                context.getRequiredTestClass().getSimpleName(), obstacle.get());
        return ConditionEvaluationResult.disabled(obstacle.get());
    }

    @Override
    public Cluster resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return context.getStore(OURS).getOrComputeIfAbsent(Cluster.class, key -> new Cluster(), Cluster.class);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        Cluster cluster = context.getStore(OURS).get(Cluster.class, Cluster.class);
        if (cluster != null) {
            cluster.gatherEvidence();
            LabExtension.review(cluster.lab(), context);
        }
    }
}
