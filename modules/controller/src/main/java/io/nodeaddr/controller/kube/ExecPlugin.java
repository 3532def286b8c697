package io.nodeaddr.controller.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.ExecConfig;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.UserFacingException;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A kubeconfig's credential plugin, run as kubectl runs it: with no shell, and with its stderr left to the user. fabric8
 * mixes stderr into the credential, and carries on anonymously if that cannot be parsed.
 */
final class ExecPlugin implements Login {
    private static final String EXTENSION = "client.authentication.k8s.io/exec";
    private static final Duration MARGIN = Duration.ofSeconds(10);
    private static final Duration INTERACTIVE_TIMEOUT = Duration.ofDays(1);

    private final ExecConfig exec;
    private final Path kubeconfig;
    private final Duration renewalTimeout;
    private final Map<String, Object> spec = new HashMap<>();
    private Credential credential;
    private Instant renewAt = Instant.MAX;

    /**
     * Runs the plugin at once, while a person can still answer it and no request's deadline is running.
     *
     * @param renewalTimeout how long a later run may take, since every request waits for it
     */
    ExecPlugin(KubeConfig config, Duration renewalTimeout) {
        this.renewalTimeout = renewalTimeout;
        exec = config.user().info().getExec();
        kubeconfig = config.user().file();
        spec.put("interactive", stdinIsTerminal() && !"Never".equals(exec.getInteractiveMode()));
        if (Boolean.TRUE.equals(exec.getProvideClusterInfo())) {
            spec.put("cluster", describe(config.cluster(), config.readCa()));
        }
        credential = run(INTERACTIVE_TIMEOUT);
    }

    @Override
    public synchronized Credential credential() {
        if (Instant.now().isAfter(renewAt)) {
            credential = run(renewalTimeout);
        }
        return credential;
    }

    /** Makes the next request run the plugin. Requests that were refused together share that one run. */
    @Override
    public synchronized void invalidate(Credential refused) {
        if (refused.equals(credential)) {
            renewAt = Instant.MIN;
        }
    }

    /** {@code System.console()} would also ask about stdout, which a pipe takes away. */
    private static boolean stdinIsTerminal() {
        try {
            return Path.of("/dev/stdin").toRealPath().toString().matches("/dev/(pts/|tty).*");
        } catch (IOException e) {
            return false;
        }
    }

    /** An ExecCredential names the cluster's fields as a kubeconfig does, but takes no file. */
    private static Cluster describe(Cluster cluster, String ca) {
        Cluster described = cluster.edit()
                .withCertificateAuthority(null)
                .withCertificateAuthorityData(
                        ca.isEmpty() ? null : Base64.getEncoder().encodeToString(ca.getBytes(UTF_8)))
                .withExtensions()
                .build();
        Stream.ofNullable(cluster.getExtensions())
                .flatMap(List::stream)
                .filter(each -> EXTENSION.equals(each.getName()))
                .forEach(each -> described.setAdditionalProperty("config", each.getExtension()));
        return described;
    }

    private Credential run(Duration limit) {
        try {
            Process process = command().start();
            CompletableFuture<Process> exit = process.onExit().orTimeout(limit.toMillis(), TimeUnit.MILLISECONDS);
            var unused = exit.exceptionally(late -> kill(process));
            byte[] output = process.getInputStream().readAllBytes();
            int code = process.waitFor();
            if (exit.isCompletedExceptionally()) {
                throw failure("did not finish in time. Check it with kubectl");
            } else if (code != 0) {
                throw failure("exited with " + code + ". Fix what it reported, such as an expired login");
            }
            JsonNode status = JsonMapper.shared().readTree(output).path("status");
            Credential given = new Credential(
                    Credential.bearer(status.path("token").asString("")),
                    status.path("clientCertificateData").asString(""),
                    status.path("clientKeyData").asString(""));
            if (given.authorization().isEmpty() && given.certificate().isEmpty()) {
                throw failure("gave no credential. Check it with kubectl");
            }
            String expiry = status.path("expirationTimestamp").asString("");
            renewAt = expiry.isEmpty()
                    ? Instant.MAX
                    : OffsetDateTime.parse(expiry).toInstant().minus(MARGIN);
            return given;
        } catch (IOException e) {
            throw failure("cannot be started. "
                    + (exec.getInstallHint() == null
                            ? "Install it on the PATH"
                            : "The kubeconfig says: "
                                    + Text.quote(exec.getInstallHint().strip())));
        } catch (JacksonException | DateTimeParseException e) {
            throw failure("printed something that is no ExecCredential. Check it with kubectl");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure("was interrupted");
        }
    }

    /** Also kills its children, which would keep its output open. Killing by the handle leaves that output readable. */
    private static Process kill(Process process) {
        List<ProcessHandle> children = process.descendants().toList();
        process.toHandle().destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
        return process;
    }

    private ProcessBuilder command() {
        String program = Objects.requireNonNullElse(exec.getCommand(), "");
        List<String> words = new ArrayList<>();
        words.add(program.contains("/") ? kubeconfig.resolveSibling(program).toString() : program);
        words.addAll(Objects.requireNonNullElse(exec.getArgs(), List.of()));
        ProcessBuilder builder =
                new ProcessBuilder(words).redirectInput(Redirect.INHERIT).redirectError(Redirect.INHERIT);
        if (exec.getEnv() != null) {
            exec.getEnv()
                    .forEach(each ->
                            builder.environment().put(each.getName(), Objects.requireNonNullElse(each.getValue(), "")));
        }
        Map<String, Object> execInfo = Map.of(
                "apiVersion",
                Objects.requireNonNullElse(exec.getApiVersion(), "client.authentication.k8s.io/v1"),
                "kind",
                "ExecCredential",
                "spec",
                spec);
        builder.environment().put("KUBERNETES_EXEC_INFO", JsonMapper.shared().writeValueAsString(execInfo));
        return builder;
    }

    /** Never quotes the plugin's stdout, which may hold a credential. */
    private UserFacingException failure(String what) {
        return new UserFacingException("the kubeconfig's credential plugin %s %s."
                .formatted(Text.quote(String.valueOf(exec.getCommand())), what));
    }
}
