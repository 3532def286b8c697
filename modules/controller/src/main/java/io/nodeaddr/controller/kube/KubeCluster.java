package io.nodeaddr.controller.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.net.UrlEscapers;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.informers.cache.BasicItemStore;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.NodeChange;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import okhttp3.MediaType;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The real {@link Cluster}. Nodes are written with JSON merge patches: {@code status.addresses} merges by type, so a
 * strategic merge patch folds two InternalIPs into one, and server-side apply refuses them.
 */
public final class KubeCluster implements Cluster {
    private static final JsonMapper JSON = JsonMapper.shared();
    private static final MediaType PLAIN = MediaType.get("application/json");
    private static final MediaType MERGE_PATCH = MediaType.get("application/merge-patch+json");
    private static final String AS_NODEADDR = "?fieldManager=" + NodeView.FIELD_MANAGER;
    private static final String EVENTS = "/api/v1/namespaces/default/events";

    private final KubeApi api;
    private final BooleanSupplier mayWrite;
    private final NodeSelector selector;
    private volatile BooleanSupplier watchingNodes = () -> false;

    /**
     * @param mayWrite asked before each write, and false once the Lease may have been lost
     * @param selector a Node that leaves it counts as deleted
     */
    public KubeCluster(KubeApi api, BooleanSupplier mayWrite, NodeSelector selector) {
        this.selector = selector;
        this.api = api;
        this.mayWrite = mayWrite;
    }

    @Override
    public void watchNodes(Watcher<NodeView> watcher) {
        var nodes = api.client().resources(SlimNode.class, SlimNode.Page.class);
        var source = new InformerSource<>(
                api,
                RbacRule.WATCH_NODES,
                ApiList.nodes(selector.text()),
                selector.takesAll() ? nodes : nodes.withLabelSelector(selector.text()),
                () -> new BasicItemStore<SlimNode>(Cache::metaNamespaceKeyFunc));
        var feed = new InformerFeed<>(
                api, RbacRule.WATCH_NODES, source, watcher, (SlimNode node) -> Optional.of(node.view()));
        watchingNodes = feed::isLive;
        feed.start(source.informer());
    }

    /** False until the Node watch has begun, and from when it has been down for ten seconds until it is back. */
    public boolean isWatchingNodes() {
        return watchingNodes.getAsBoolean();
    }

    @Override
    public void watchRequests(Watcher<RequestView> watcher, Consumer<Approval> approvals) {
        var source = new InformerSource<>(
                api,
                RbacRule.WATCH_REQUESTS,
                ApiList.SERVING_REQUESTS,
                api.client().resources(SlimCsr.class).withField("spec.signerName", SlimCsr.SIGNER),
                () -> new CsrStore(CsrStore.BYTES, name -> {}, approvals));
        CsrStore store = new CsrStore(CsrStore.BYTES, watcher::deleted, approvals);
        // The store may have dropped a request on arrival, and then nothing would ever report its deletion.
        Function<SlimCsr, Optional<RequestView>> ifKept =
                request -> request.pending().filter(view -> store.get(view.name()) != null);
        new InformerFeed<>(api, RbacRule.WATCH_REQUESTS, source, watcher, ifKept)
                .start(source.informer().itemStore(store));
    }

    @Override
    public String writeStatus(NodeView node, StatusPatch status) {
        ObjectNode patch = guardedPatch(node);
        if (status.managed() != node.state().hasManagedLabel()) {
            putManagedLabel(patch, status.managed());
        }
        status.lastMove()
                .ifPresent(move -> patch.withObjectProperty("metadata")
                        .putObject("annotations")
                        .put(NodeState.LAST_MOVE, move.toString()));
        ArrayNode list = patch.putObject("status").putArray("addresses");
        status.addresses()
                .forEach(each -> list.addObject().put("type", each.type()).put("address", each.address()));
        return versionIn(send(RbacRule.PATCH_STATUS, "PATCH", pathOf(node) + "/status", patch));
    }

    @Override
    public void removeManagedLabel(NodeView node) {
        ObjectNode patch = JSON.createObjectNode();
        patch.putObject("metadata").put("uid", node.uid());
        putManagedLabel(patch, false);
        send(RbacRule.PATCH_STATUS, "PATCH", pathOf(node) + "/status", patch);
    }

    /** In a merge patch, null removes a key. */
    private static void putManagedLabel(ObjectNode patch, boolean managed) {
        patch.withObjectProperty("metadata").putObject("labels").put(NodeState.MANAGED_LABEL, managed ? "true" : null);
    }

    @Override
    public String writeMetadata(NodeView node, NodeChange change) {
        ObjectNode patch = guardedPatch(node);
        change.labels()
                .forEach((key, value) -> patch.withObjectProperty("metadata")
                        .withObjectProperty("labels")
                        .put(key, value));
        change.providerId().ifPresent(id -> patch.withObjectProperty("spec").put("providerID", id));
        if (change.removesAnyTaint()) {
            patch.withObjectProperty("spec")
                    .putPOJO("taints", node.withMetadata(change, node.version()).allTaints());
        }
        return versionIn(send(RbacRule.PATCH_NODES, "PATCH", pathOf(node), patch));
    }

    /** Sends the checked object back with its version. fabric8's own approve() would fetch it again by name. */
    @Override
    public void approve(RequestView request) {
        ObjectNode object =
                (ObjectNode) JSON.readTree(request.sound().orElseThrow().object());
        object.withObjectProperty("status")
                .withArrayProperty("conditions")
                .addObject()
                .put("type", "Approved")
                .put("status", "True")
                .put("reason", "ConfirmedByCloud")
                .put("message", "nodeaddr confirmed every name and address with the cloud.");
        String path = "/apis/certificates.k8s.io/v1/certificatesigningrequests/" + escape(request.name()) + "/approval";
        send(RbacRule.APPROVE, "PUT", path, object);
    }

    /** The name follows from the content, so that a repeat updates one object, also after a restart. */
    @Override
    public void record(Event event) {
        Event.Subject subject = event.subject();
        String content = String.join("\n", subject.uid(), event.reason(), event.message());
        String name = "nodeaddr."
                + Hashing.sha256().hashString(content, UTF_8).toString().substring(0, 24);
        String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
        ObjectNode update = JSON.createObjectNode().put("count", event.count()).put("lastTimestamp", now);
        ObjectNode whole = update.deepCopy()
                .put("firstTimestamp", now)
                .put("type", event.warning() ? "Warning" : "Normal")
                .put("reason", event.reason())
                .put("message", event.message())
                .put("reportingComponent", NodeView.FIELD_MANAGER);
        whole.putObject("metadata").put("name", name);
        whole.putObject("source").put("component", NodeView.FIELD_MANAGER);
        whole.putPOJO("involvedObject", subject);
        try {
            send(RbacRule.RECORD_EVENTS, "POST", EVENTS, whole);
        } catch (ClusterException e) {
            if (e.kind() != ClusterException.Kind.CONFLICT) {
                throw e;
            }
            send(RbacRule.RECORD_EVENTS, "PATCH", EVENTS + "/" + name, update);
        }
    }

    private byte[] send(RbacRule rule, String method, String path, ObjectNode body) {
        if (!mayWrite.getAsBoolean()) {
            throw new ClusterException(ClusterException.Kind.UNAVAILABLE, "the Lease was not renewed in time.");
        }
        MediaType type = method.equals("PATCH") ? MERGE_PATCH : PLAIN;
        return api.send(rule, method, path + AS_NODEADDR, type, JSON.writeValueAsBytes(body));
    }

    private static ObjectNode guardedPatch(NodeView node) {
        ObjectNode patch = JSON.createObjectNode();
        patch.putObject("metadata").put("resourceVersion", node.version());
        return patch;
    }

    /** Stops at the version, which comes before the bulky managedFields. */
    private static String versionIn(byte[] object) {
        return JsonPeek.nested(JSON.createParser(object), "resourceVersion")
                .orElseThrow(() -> new ClusterException(
                        ClusterException.Kind.UNAVAILABLE, "the API server's reply has no version."));
    }

    private static String pathOf(NodeView node) {
        return "/api/v1/nodes/" + escape(node.name());
    }

    private static String escape(String name) {
        return UrlEscapers.urlPathSegmentEscaper().escape(name);
    }
}
