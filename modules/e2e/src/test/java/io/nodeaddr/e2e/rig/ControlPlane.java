package io.nodeaddr.e2e.rig;

import io.fabric8.kubernetes.api.model.certificates.v1.CertificateSigningRequest;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;

/** A real etcd and kube-apiserver on loopback, with RBAC and an audit log. No controller or kubelet runs. */
public final class ControlPlane implements AutoCloseable {
    private final Scratch scratch = new Scratch();
    private final int port = Ports.free();
    private final String adminToken = UUID.randomUUID().toString();
    private final String staticPodToken = UUID.randomUUID().toString();
    private final Audit audit = new Audit(scratch);
    private final Child etcd;
    private final List<String> serverCommand;
    private final KubernetesClient admin;
    private Child server;

    public ControlPlane() {
        // It would refuse a Pod for want of the default account, which only a controller makes.
        this("--disable-admission-plugins=ServiceAccount");
    }

    public ControlPlane(String serverFlag) {
        // Also when the run is interrupted, or this constructor fails.
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly)));
        String etcdUrl = "http://" + Ports.HOST + ":" + Ports.free();
        etcd = new Child(scratch, Map.of(), etcdCommand(etcdUrl));
        serverCommand = serverCommand(etcdUrl, serverFlag);
        server = new Child(scratch, Map.of(), serverCommand);
        // The server makes its own certificate, and writes the key last.
        server.whileAlive().until(() -> Files.exists(scratch.folder().resolve("apiserver.key")));
        admin = client(config -> {});
        awaitReady();
    }

    private List<String> etcdCommand(String url) {
        String peer = "http://" + Ports.HOST + ":" + Ports.free();
        return List.of(
                Programs.path("etcd").toString(),
                "--data-dir=etcd",
                "--listen-client-urls=" + url,
                "--advertise-client-urls=" + url,
                "--listen-peer-urls=" + peer,
                "--initial-advertise-peer-urls=" + peer,
                "--initial-cluster=default=" + peer);
    }

    private List<String> serverCommand(String etcdUrl, String flag) {
        Path signingKey = scratch.write(
                "accounts.key", Keys.pem(Keys.generate("RSA", 2048).getPrivate()));
        Path tokens = scratch.write("tokens.csv", """
                %s,admin,1,system:masters
                %s,nodeaddr,2
                """.formatted(adminToken, staticPodToken));
        return List.of(
                Programs.path("kube-apiserver").toString(),
                "--etcd-servers=" + etcdUrl,
                "--bind-address=" + Ports.HOST,
                "--advertise-address=" + Ports.HOST,
                "--secure-port=" + port,
                "--cert-dir=" + scratch.folder(),
                "--endpoint-reconciler-type=none",
                "--service-cluster-ip-range=10.96.0.0/24",
                "--authorization-mode=Node,RBAC",
                "--token-auth-file=" + tokens,
                "--service-account-issuer=https://e2e.invalid",
                "--service-account-key-file=" + signingKey,
                "--service-account-signing-key-file=" + signingKey,
                flag,
                "--audit-policy-file=" + scratch.write("audit.yaml", Audit.POLICY),
                "--audit-log-path=" + audit.file(),
                "--audit-log-maxsize=2000");
    }

    private void awaitReady() {
        server.whileAlive()
                .ignoreException(KubernetesClientException.class)
                .until(() -> "ok".equals(admin.raw("/readyz"))
                        && admin.namespaces().withName("default").get() != null
                        && admin.namespaces().withName("kube-system").get() != null);
    }

    /** Kills the API server and starts another, which knows no version of an object but the present one. */
    public void restart() {
        server.close();
        server = new Child(scratch, Map.of(), serverCommand);
        awaitReady();
    }

    /** Deletes what an earlier test, or its nodeaddr, has left. */
    void clear() {
        admin.nodes().delete();
        admin.resources(CertificateSigningRequest.class).delete();
        admin.v1().events().inNamespace("default").delete();
        admin.secrets().inNamespace("kube-system").delete();
        admin.leases().inNamespace("kube-system").withName("nodeaddr").delete();
    }

    public KubernetesClient admin() {
        return admin;
    }

    /** The administrator's client, unless {@code change} says otherwise. */
    public KubernetesClient client(Consumer<Config> change) {
        Config config = Config.empty();
        config.setMasterUrl(url() + "/");
        config.setCaCertFile(certificate().toString());
        config.setOauthToken(adminToken);
        config.setRequestTimeout((int) Wait.PATIENCE.toMillis());
        config.setRequestRetryBackoffLimit(3);
        change.accept(config);
        return new KubernetesClientBuilder().withConfig(config).build();
    }

    public String url() {
        return "https://" + Ports.HOST + ":" + port;
    }

    int port() {
        return port;
    }

    Audit audit() {
        return audit;
    }

    Account administrator() {
        return new Account("admin", adminToken);
    }

    /** The user that the roles in deploy/rbac are bound to. */
    public Account staticPodUser() {
        return new Account("nodeaddr", staticPodToken);
    }

    /** A kubeconfig whose one context has the given name. */
    public String kubeconfig(String context, String serverUrl, Account account) {
        return """
                apiVersion: v1
                kind: Config
                current-context: %1$s
                contexts: [{name: %1$s, context: {cluster: %1$s, user: %1$s}}]
                clusters: [{name: %1$s, cluster: {server: "%2$s", certificate-authority: "%3$s"}}]
                users: [{name: %1$s, user: {token: "%4$s"}}]
                """.formatted(context, serverUrl, certificate(), account.token());
    }

    Path certificate() {
        return scratch.folder().resolve("apiserver.crt");
    }

    @Override
    public void close() {
        admin.close();
        server.close();
        etcd.close();
        scratch.close();
    }
}
