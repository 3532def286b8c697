package io.nodeaddr.e2e.rig;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.azure.FakeAzure;
import io.nodeaddr.testkit.cloudstack.FakeCloudStack;
import io.nodeaddr.testkit.ec2.FakeEc2;
import io.nodeaddr.testkit.gce.FakeGce;
import io.nodeaddr.testkit.openstack.FakeOpenStack;
import io.nodeaddr.testkit.vsphere.FakeVsphere;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** One test's use of the control plane. Closing it ends what the test started. */
public final class Lab implements AutoCloseable {
    public static final Map<String, Supplier<FakeCloud>> CLOUDS = Map.of(
            "openstack",
            FakeOpenStack::new,
            "aws",
            FakeEc2::new,
            "gce",
            FakeGce::new,
            "azure",
            FakeAzure::new,
            "cloudstack",
            FakeCloudStack::new,
            "vsphere",
            FakeVsphere::new);

    private static final String NETWORKING = "\n[Networking]\ninternal-network-name = k8s\n";

    static {
        Logger.getLogger("").setLevel(Level.SEVERE); // WireMock's Jetty announces each start
    }

    private final ControlPlane plane;
    private final Scratch scratch = new Scratch();
    private final Accounts accounts;
    private final long earlierCalls;
    private final List<Child> children = new ArrayList<>();
    private final Deque<Runnable> cleanUps = new ArrayDeque<>();
    private final Map<FakeCloud, Path> confFiles = new HashMap<>();
    private final Map<FakeCloud, Path> networkingFiles = new HashMap<>();
    private final Map<String, String> variables = new HashMap<>();
    private Path launcher;

    /** Runs the package, or else the classes under test with the shipped launcher and so with its JVM flags. */
    Lab(ControlPlane plane) {
        this(plane, Programs.launcher());
        variables.put("NODEADDR_CLASSPATH", System.getProperty("java.class.path"));
    }

    public Lab(ControlPlane plane, Path launcher) {
        this.plane = plane;
        this.launcher = launcher;
        accounts = new Accounts(plane.admin());
        earlierCalls = plane.audit().size();
        variables.put("JAVA_HOME", System.getProperty("java.home"));
    }

    public ControlPlane plane() {
        return plane;
    }

    public KubernetesClient admin() {
        return plane.admin();
    }

    public Accounts accounts() {
        return accounts;
    }

    public Nodes nodes() {
        return new Nodes(admin());
    }

    public ServingRequests requests() {
        return new ServingRequests(plane);
    }

    public Scratch scratch() {
        return scratch;
    }

    /** It starts closed. */
    public Relay relay() {
        Relay relay = new Relay(plane.port());
        cleanUps.push(relay::close);
        return relay;
    }

    /** Each nodeaddr that starts later gets this cloud's variables. */
    public FakeCloud cloud(String provider) {
        FakeCloud cloud = CLOUDS.get(provider).get();
        cleanUps.push(cloud::close);
        variables.putAll(cloud.environment());
        return cloud;
    }

    /** For each nodeaddr that starts later. */
    public void setVariable(String name, String value) {
        variables.put(name, value);
    }

    /** A cloud.conf that selects the network {@code k8s}, where the CCM would accept that. */
    public static String conf(FakeCloud cloud) {
        return cloud instanceof FakeAzure || cloud instanceof FakeCloudStack ? cloud.conf() : cloud.conf() + NETWORKING;
    }

    /** Every command gets the same file, since messages name it. */
    public Path confFile(FakeCloud cloud) {
        return confFiles.computeIfAbsent(cloud, key -> scratch.write("cloud.conf", conf(cloud)));
    }

    public String confFlag(FakeCloud cloud) {
        return "--cloud-config=" + confFile(cloud);
    }

    private Stream<String> flags(FakeCloud cloud, Account account) {
        Stream<String> flags = Stream.of(confFlag(cloud), kubeconfigFlag(account));
        if (conf(cloud).endsWith(NETWORKING)) {
            return flags;
        }
        Path own = networkingFiles.computeIfAbsent(cloud, key -> scratch.write("networking.conf", NETWORKING));
        return Stream.concat(flags, Stream.of("--networking-config=" + own));
    }

    public String kubeconfigFlag(Account account) {
        return "--kubeconfig=" + scratch.write("kubeconfig", plane.kubeconfig("e2e", plane.url(), account));
    }

    public Child nodeaddr(String... arguments) {
        return start(launcher, variables, Stream.of(arguments));
    }

    /** Starts a command on this cloud, as this account. */
    public Child nodeaddr(FakeCloud cloud, Account account, String... arguments) {
        return start(launcher, variables, Stream.concat(Stream.of(arguments), flags(cloud, account)));
    }

    /** Starts the controller with the shipped role. */
    public Replica run(FakeCloud cloud, String... flags) {
        return run(cloud, accounts.withRoles("controller"), flags);
    }

    public Replica run(FakeCloud cloud, Account account, String... flags) {
        List<String> arguments = new ArrayList<>(List.of("run"));
        flags(cloud, account).forEach(arguments::add);
        arguments.addAll(List.of(flags));
        return run(arguments);
    }

    /** Adds only {@code --listen}. */
    public Replica run(List<String> arguments) {
        String listen = Ports.HOST + ":" + Ports.free();
        return new Replica(
                start(launcher, variables, Stream.concat(arguments.stream(), Stream.of("--listen=" + listen))), listen);
    }

    /** For each nodeaddr that starts later, stderr is a full pipe that nobody reads. */
    public void blockStderr() {
        Path script = scratch.write("blocked", """
                #!/bin/sh
                set -e
                mkfifo stderr.$$
                exec 2<>stderr.$$
                dd if=/dev/zero of=stderr.$$ bs=4096 oflag=nonblock 2>/dev/null || true
                exec '%s' "$@"
                """.formatted(launcher));
        assertThat(script.toFile().setExecutable(true)).isTrue();
        launcher = script;
    }

    /** Runs a program such as kubectl to a successful end, and returns what it printed. */
    public String tool(Path program, String... arguments) {
        return startTool(program, arguments).exitsWith(0).out();
    }

    /** Starts such a program as the administrator. */
    public Child startTool(Path program, String... arguments) {
        Path kubeconfig = scratch.write("kubeconfig", plane.kubeconfig("admin", plane.url(), plane.administrator()));
        return start(program, Map.of("KUBECONFIG", kubeconfig.toString()), Stream.of(arguments));
    }

    /** Applies manifests until the test ends. */
    public void apply(String yaml) {
        var objects = admin().resourceList(yaml);
        cleanUps.push(objects::delete);
        tool(
                Programs.path("kubectl"),
                "apply",
                "--validate=strict",
                "--filename=" + scratch.write("manifests.yaml", yaml));
    }

    Child start(Path program, Map<String, String> environment, Stream<String> arguments) {
        Child child = new Child(
                scratch,
                environment,
                Stream.concat(Stream.of(program.toString()), arguments).toList());
        children.add(child);
        return child;
    }

    /** What the API server has been asked during this test, by anyone but the test itself. */
    public Stream<Audit.Call> calls() {
        return plane.audit().after(earlierCalls);
    }

    public Stream<Audit.Call> callsBy(Account account) {
        return calls().filter(call -> call.user().equals(account.user()));
    }

    List<Child> children() {
        return children;
    }

    @Override
    public void close() {
        children.forEach(Child::close);
        cleanUps.forEach(Runnable::run);
        scratch.close();
    }
}
