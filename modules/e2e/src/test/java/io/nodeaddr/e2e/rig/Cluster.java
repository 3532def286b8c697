package io.nodeaddr.e2e.rig;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.readiness.Readiness;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Machine;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A cluster on a fake OpenStack that runs pods. It is as kubeadm leaves it: no CNI, no DNS, and every taint. */
public final class Cluster implements AutoCloseable {
    public static final String VERSION = System.getProperty("pods.version");
    public static final Path IMAGE = Programs.ROOT.resolve("target/nodeaddr-" + VERSION + "-image.tar");

    /** The one address that the nodes reach. It is the API server's ClusterIP too. */
    public static final String GATEWAY = "10.96.0.1";

    public static final String API_SERVER = "https://" + GATEWAY + ":6443";
    private static final String NAMESPACE = "--namespace=kube-system";

    /** No number is used twice, since the kernel removes a dead node's NIC in its own time. */
    private static final AtomicInteger MACHINES = new AtomicInteger();

    private final ControlPlane plane = new ControlPlane("--kubelet-preferred-address-types=InternalIP");
    private final Lab lab = new Lab(plane);
    private final FakeCloud cloud = lab.cloud("openstack");

    Cluster() {
        offer(GATEWAY, 443, plane.port());
        offer(GATEWAY, 6443, plane.port());
        int cloudPort = Ports.free();
        offer(GATEWAY, cloudPort, URI.create(cloud.url()).getPort());
        cloud.standBehind("http://" + GATEWAY + ":" + cloudPort);
        control("kube-scheduler");
        control(
                "kube-controller-manager",
                "--controllers=deployment,replicaset,garbagecollector,serviceaccount,root-ca-cert-publisher",
                "--flex-volume-plugin-dir=" + lab.scratch().folder(),
                "--root-ca-file=" + plane.certificate());
    }

    /** Makes the API server answer on one more address of the test's own network, and returns its URL there. */
    public String offerApiServerOn(String address) {
        offer(address, 6443, plane.port());
        return "https://" + address + ":6443";
    }

    private void offer(String address, int port, int loopbackPort) {
        serve(
                address,
                port,
                "socat",
                "TCP-LISTEN:%d,bind=%s,fork,reuseaddr".formatted(port, address),
                "TCP:" + Ports.HOST + ":" + loopbackPort);
    }

    private void serve(String address, int port, String program, String... arguments) {
        lab.start(Programs.path(program), Map.of(), Stream.of(arguments))
                .whileAlive()
                .ignoreExceptionsInstanceOf(IOException.class)
                .untilAsserted(() -> new Socket(address, port).close());
    }

    private void control(String program, String... flags) {
        Stream<String> common =
                Stream.of(lab.kubeconfigFlag(plane.administrator()), "--leader-elect=false", "--secure-port=0");
        lab.start(Programs.path(program), Map.of(), Stream.concat(common, Stream.of(flags)));
    }

    /** Starts to sign the requests that are approved. */
    public void signServingCertificates() {
        lab.tool(
                Programs.path("sh"),
                "-c",
                "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=ca -keyout ca.key -out ca.crt");
        control(
                "kube-controller-manager",
                "--controllers=csrsigning",
                "--flex-volume-plugin-dir=" + lab.scratch().folder(),
                "--cluster-signing-cert-file=ca.crt",
                "--cluster-signing-key-file=ca.key");
    }

    public Lab lab() {
        return lab;
    }

    public FakeCloud cloud() {
        return cloud;
    }

    /** Adds a machine to the cloud. Its first NIC leads nowhere, and its second is on the network {@code k8s}. */
    public Machine newMachine() {
        return cloud.add(Machine.worker(MACHINES.incrementAndGet()));
    }

    /** Starts a control-plane node that has the image. */
    public Host boot() {
        return new Host(lab, newMachine(), Map.of("IMAGE", IMAGE.toString()));
    }

    public Host bootWithoutImage() {
        return new Host(lab, newMachine(), Map.of());
    }

    /** Starts an empty registry that speaks plain HTTP, and returns its host and port. */
    public String registry() {
        String address = GATEWAY + ":5000";
        Path config = lab.scratch().write("registry.yaml", """
                version: 0.1
                log: {level: warn}
                http: {addr: "%s"}
                storage: {filesystem: {rootdirectory: registry}}
                """.formatted(address));
        serve(GATEWAY, 5000, "docker-registry", "serve", config.toString());
        return address;
    }

    public String kubectl(String... arguments) {
        return start("kubectl", arguments).exitsWith(0).out();
    }

    public String helm(String... arguments) {
        return start("helm", arguments).exitsWith(0).out();
    }

    /** The error of a Helm command that must fail. */
    public String helmFails(String... arguments) {
        return start("helm", arguments).exitsWith(1).err();
    }

    private Child start(String program, String... arguments) {
        return lab.startTool(
                Programs.path(program),
                Stream.concat(Stream.of(NAMESPACE), Stream.of(arguments)).toArray(String[]::new));
    }

    /** Runs {@code nodeaddr} in a pod, which the API server reaches only through the node's InternalIP. */
    public String exec(String pod, String... arguments) {
        return kubectl(Stream.concat(Stream.of("exec", pod, "--", "nodeaddr"), Stream.of(arguments))
                .toArray(String[]::new));
    }

    public List<Pod> pods() {
        return lab.admin().pods().inNamespace("kube-system").list().getItems();
    }

    /** Waits for so many ready pods, none of which may have crashed on the way. */
    public List<Pod> awaitReady(int count) {
        List<Pod> ready = Wait.patiently()
                .alias(count + " ready pods")
                .until(() -> pods().stream().filter(Readiness::isPodReady).toList(), found -> found.size() == count);
        assertThat(ready)
                .flatMap(pod -> pod.getStatus().getContainerStatuses())
                .allMatch(container -> container.getRestartCount() == 0, "was never restarted");
        return ready;
    }

    /** Waits until the Node is initialised, with the address of its second NIC. */
    public void awaitInitialised(Machine machine) {
        assertThat(Nodes.internalIps(lab.nodes().awaitInitialised(machine.name())))
                .containsExactly(Host.address(machine));
    }

    /** Registers a Node that has no kubelet, and waits until it is initialised. */
    public void servesANewNode() {
        Machine machine = newMachine();
        lab.nodes().register(Nodes.joining(cloud, machine));
        awaitInitialised(machine);
    }

    /** Makes the pods' logs and Events the output of a process, which is searched for secrets and shown on a failure. */
    void gatherEvidence() {
        lab.tool(Programs.path("find"), ".", "-path", "./pods/*.log", "-print", "-exec", "cat", "{}", ";");
        kubectl("get", "pods,events", "--output=wide");
    }

    @Override
    public void close() {
        lab.close();
        plane.close();
    }
}
