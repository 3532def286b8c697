package io.nodeaddr.controller.kube;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.WatchEvent;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.NodeChange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class WatchEventsTest {
    private static final String UUID = "0b9c7a52-7d0f-4a55-8f0e-3f1f2f6f9a11";

    @Test
    void aNullLabelValueIsEmptyAsInKubernetes() {
        NodeView node = view("""
                {"kind": "Node", "metadata": {"name": "n1", "resourceVersion": "1", "labels": {"role": null}}}""");

        assertThat(node.state().labels()).isEqualTo(Map.of("role", ""));
    }

    @Test
    void aNodeIsReadWithoutItsBulk() throws IOException {
        NodeView node = view(realNode());

        assertThat(node.uid()).isEqualTo("6f1c0c1e-58f3-4b52-9a0e-1d2c3b4a5f60");
        assertThat(node.version()).isEqualTo("4711");
        assertThat(node.kubeletPort()).isEqualTo(10250);
        assertThat(node.state())
                .isEqualTo(new NodeState(
                        new NodeIdentity("worker-1", "openstack:///" + UUID, UUID),
                        List.of(
                                new NodeAddress("InternalIP", "10.1.0.1"),
                                new NodeAddress("InternalIP", "fd00::1"),
                                new NodeAddress("ExternalIP", "203.0.113.7"),
                                new NodeAddress("Hostname", "worker-1")),
                        Map.of("kubernetes.io/hostname", "worker-1", "node-role.kubernetes.io/worker", ""),
                        Map.of(NodeState.PROVIDED_NODE_IP, "10.1.0.1"),
                        true,
                        false));
    }

    @Test
    void otherTaintsAreKeptWholeBecauseAPatchRepeatsThem() throws IOException {
        assertThat(view(realNode()).otherTaints())
                .containsExactly(Map.of(
                        "key",
                        "node.kubernetes.io/not-ready",
                        "effect",
                        "NoExecute",
                        "timeAdded",
                        "2026-01-05T10:00:01Z"));
    }

    @Test
    void theCcmsTaintOutlastsTheRemovalOfOurOwn() throws IOException {
        NodeView node = view(realNode().replace("node.kubernetes.io/not-ready", NodeState.STARTUP_TAINT));
        NodeChange change = new NodeChange(
                Optional.empty(), List.of(), false, Optional.empty(), Optional.empty(), new TreeMap<>(), false, true);

        assertThat(node.state().hasStartupTaint()).isTrue();
        assertThat(node.withMetadata(change, "4712").allTaints())
                .containsExactly(Map.of("key", NodeState.UNINITIALIZED_TAINT, "value", "true", "effect", "NoSchedule"));
    }

    @Test
    void theWritersOfTheTaintsAndTheProviderIdAreRead() throws IOException {
        NodeView node = view("""
                {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "n", "managedFields": [
                  {"manager": "ccm", "fieldsV1": {"f:spec": {"f:providerID": {}}}},
                  {"manager": "kcm", "fieldsV1": {"f:spec": {"f:podCIDRs": {".": {}}, "f:taints": {}}}}]}}""");

        assertThat(node.specWriters()).isEqualTo(Map.of("providerID", "ccm", "taints", "kcm"));
    }

    @Test
    void theWriterOfATypeIsTheManagerOfItsAddress() throws IOException {
        List<String> ccm = List.of("cloud-controller-manager");

        assertThat(view(realNode()).writers())
                .isEqualTo(Map.of("InternalIP", ccm, "ExternalIP", ccm, "Hostname", List.of("kubelet")));
    }

    @Test
    void aHeartbeatChangesOnlyTheVersion() throws IOException {
        NodeView later = view(realNode().replace("10:00:10Z", "10:05:10Z").replace("4711", "4712"));

        assertThat(later.version()).isEqualTo("4712");
        assertThat(later.state()).isEqualTo(view(realNode()).state());
    }

    @Test
    void aBookmarkHasOnlyAVersion() {
        WatchEvent event = read("BOOKMARK", """
                {"kind": "Node", "apiVersion": "v1", "metadata": {"resourceVersion": "99", "creationTimestamp": null},
                 "spec": {}, "status": {"daemonEndpoints": {"kubeletEndpoint": {"Port": 0}}, "nodeInfo": {"systemUUID": ""}}}""");

        assertThat(event.getType()).isEqualTo("BOOKMARK");
        assertThat(((SlimNode) event.getObject()).getMetadata().getResourceVersion())
                .isEqualTo("99");
    }

    @Test
    void anExpiredWatchIsAStatus() {
        WatchEvent event = read("ERROR", """
                {"kind": "Status", "apiVersion": "v1", "metadata": {}, "status": "Failure",
                 "message": "too old resource version: 1 (4711)", "reason": "Expired", "code": 410}""");

        assertThat(event.getType()).isEqualTo("ERROR");
        assertThat(((Status) event.getObject()).getCode()).isEqualTo(410);
    }

    private static String realNode() throws IOException {
        return Files.readString(Path.of("src/test/resources/node.json"));
    }

    private static NodeView view(String node) {
        return ((SlimNode) read("MODIFIED", node).getObject()).view();
    }

    private static WatchEvent read(String type, String object) {
        return new WatchEventReader()
                .unmarshal("{\"type\": \"%s\", \"object\": %s}".formatted(type, object), WatchEvent.class);
    }
}
