package io.nodeaddr.app.doctor;

import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import io.nodeaddr.app.doctor.Snapshot.Gap;
import io.nodeaddr.app.terminal.Terminal;
import io.nodeaddr.controller.kube.ApiList;
import io.nodeaddr.controller.kube.ClusterException;
import io.nodeaddr.controller.kube.KubeReader;
import io.nodeaddr.controller.kube.RbacRule;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.cert.ServingRequest;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.IpAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Reads a {@link Snapshot}. Only the Nodes are required: anything else that is refused leaves a gap. */
final class SnapshotReader {
    private static final Duration PATIENCE_FOR_A_REQUEST = Duration.ofMinutes(5);

    /** A kubelet that still waits asks again every 15 minutes, so a request this old has been given up. */
    private static final Duration LIFE_OF_A_REQUEST = Duration.ofHours(1);

    private static final Pattern ENDPOINT = Pattern.compile(
            "(?m)^\\s*(?:server|controlPlaneEndpoint): *[\"']?(?:https://)?(?:\\[([^]]+)]|([0-9.]+)(?![\\w.-]))");
    private static final Pattern SERVICE_SUBNET = Pattern.compile("(?m)^\\s*serviceSubnet:(.*)");

    private final KubeReader cluster;
    private final Terminal terminal;
    private final List<Gap> gaps = new ArrayList<>();

    SnapshotReader(KubeReader cluster, Terminal terminal) {
        this.cluster = cluster;
        this.terminal = terminal;
    }

    /** By name. An empty selector takes all. */
    SortedMap<String, ClusterNode> nodes(String labelSelector) {
        terminal.progress("Listing Nodes");
        SortedMap<String, ClusterNode> nodes = new TreeMap<>();
        cluster.forEach(ApiList.nodes(labelSelector), RbacRule.LIST_NODES, json -> {
            ClusterNode node = ClusterNode.of(json);
            nodes.put(node.name(), node);
        });
        return nodes;
    }

    /** Only the kubelets of the selected Nodes are called. */
    Snapshot read(SortedMap<String, ClusterNode> all, Set<String> selected, Instant now) {
        terminal.progress("Listing Services, Pods and certificate requests");
        SortedMap<String, ClusterNode> nodes = new TreeMap<>(Maps.filterValues(all, ClusterNode::isAHost));
        attempt(List.of(Code.CNI_DISAGREES), () -> addCilium(nodes));
        List<Snapshot.Service> services = new ArrayList<>();
        attempt(
                List.of(Code.VIRTUAL_IP, Code.POD_OR_SERVICE_ADDRESS),
                () -> cluster.forEach(
                        ApiList.of("/api/v1/services", ""),
                        RbacRule.LIST_SERVICES,
                        json -> services.add(service(json))));
        List<Cidr> serviceRanges = new ArrayList<>();
        attempt(List.of(Code.POD_OR_SERVICE_ADDRESS), () -> serviceRanges.addAll(serviceRanges()));
        Set<IpAddress> controlPlane = new HashSet<>();
        attempt(
                List.of(Code.VIRTUAL_IP),
                () -> controlPlane.addAll(
                        endpointsIn(configMap("kube-public", "cluster-info").path("kubeconfig"))));
        attempt(List.of(Code.VIRTUAL_IP), () -> controlPlane.addAll(endpointsIn(kubeadmConfig())));
        List<Snapshot.Pod> pods = new ArrayList<>();
        attempt(
                List.of(Code.STALE_PODS),
                () -> cluster.forEach(
                        ApiList.of("/api/v1/pods", "spec.hostNetwork=true,status.phase=Running"),
                        RbacRule.LIST_PODS,
                        json -> pod(json).ifPresent(pods::add)));
        Map<String, String> requests = new HashMap<>();
        attempt(List.of(Code.KUBELET_CERTIFICATE), () -> requests.putAll(waitingRequests(now)));
        Map<String, KubeletCall> kubelets = callKubelets(nodes.values().stream()
                .filter(node -> selected.contains(node.name())
                        && node.ready()
                        && !node.state().ips().isEmpty())
                .map(ClusterNode::name)
                .toList());
        return new Snapshot(
                List.copyOf(nodes.values()),
                services,
                serviceRanges,
                controlPlane,
                pods,
                requests,
                kubelets,
                List.copyOf(gaps));
    }

    private void attempt(List<Code> checks, Runnable read) {
        try {
            read.run();
        } catch (ClusterException e) {
            if (e.kind() != ClusterException.Kind.REFUSED) {
                throw e;
            }
            gaps.add(new Gap(checks, e.getMessage()));
        }
    }

    private Map<String, KubeletCall> callKubelets(List<String> names) {
        Map<String, KubeletCall> calls = new KubeletCaller(cluster, terminal).call(names);
        Map<String, KubeletCall> tried = Maps.filterValues(calls, KubeletCall::wasTried);
        calls.values().stream()
                .filter(call -> !call.wasTried())
                .findFirst()
                .ifPresent(call -> gaps.add(new Gap(
                        List.of(Code.KUBELET_UNREACHABLE, Code.KUBELET_CERTIFICATE),
                        "%s could not be asked%s: %s"
                                .formatted(
                                        Text.count(names.size() - (long) tried.size(), "kubelet"),
                                        call.outcome() == KubeletCall.Outcome.FORBIDDEN
                                                ? ", which takes get on nodes/proxy"
                                                : "",
                                        call.detail()))));
        return new HashMap<>(tried);
    }

    /** With ipv4-node or ipv6-node, Cilium is meant to differ from the Node. */
    private void addCilium(Map<String, ClusterNode> nodes) {
        if (!isServed("/apis/cilium.io/v2", "ciliumnodes")) {
            return;
        }
        JsonNode config = configMap("kube-system", "cilium-config");
        if (Stream.of("ipv4-node", "ipv6-node")
                .anyMatch(key -> !config.path(key).asString("auto").equals("auto"))) {
            return;
        }
        cluster.forEach(
                ApiList.of("/apis/cilium.io/v2/ciliumnodes", ""),
                RbacRule.LIST_CILIUM_NODES,
                json -> nodes.computeIfPresent(
                        json.at("/metadata/name").asString(""),
                        (name, node) -> node.withCilium(
                                ciliumRecords(json, "InternalIP"),
                                ciliumRecords(json, "CiliumInternalIP").stream()
                                        .map(CniRecord::ip)
                                        .toList())));
    }

    private static List<CniRecord> ciliumRecords(JsonNode node, String type) {
        return node.at("/spec/addresses")
                .valueStream()
                .filter(address -> address.path("type").asString("").equals(type))
                .flatMap(address ->
                        CniRecord.of(CniRecord.Cni.CILIUM, address.path("ip").asString("")))
                .toList();
    }

    /** Before Kubernetes 1.33, only kubeadm says what they are. */
    private List<Cidr> serviceRanges() {
        List<String> ranges = new ArrayList<>();
        if (isServed("/apis/networking.k8s.io/v1", "servicecidrs")) {
            cluster.forEach(
                    ApiList.of("/apis/networking.k8s.io/v1/servicecidrs", ""),
                    RbacRule.LIST_SERVICE_CIDRS,
                    json -> json.at("/spec/cidrs").forEach(range -> ranges.add(range.asString(""))));
        } else {
            SERVICE_SUBNET
                    .matcher(kubeadmConfig().asString(""))
                    .results()
                    .flatMap(line -> ClusterNode.addressesIn(line.group(1)))
                    .forEach(ranges::add);
        }
        return ranges.stream().flatMap(range -> Cidr.parse(range).stream()).toList();
    }

    /** Anyone may ask this, while a list is refused even if there is no such resource. */
    private boolean isServed(String group, String resource) {
        return cluster.get(RbacRule.LIST_NODES, group).stream()
                .flatMap(list -> list.path("resources").valueStream())
                .anyMatch(each -> each.path("name").asString("").equals(resource));
    }

    private JsonNode kubeadmConfig() {
        return configMap("kube-system", "kubeadm-config").path("ClusterConfiguration");
    }

    private JsonNode configMap(String namespace, String name) {
        return cluster.get(RbacRule.READ_CONFIG_MAP, "/api/v1/namespaces/" + namespace + "/configmaps/" + name)
                .orElse(MissingNode.getInstance())
                .path("data");
    }

    private static List<IpAddress> endpointsIn(JsonNode yaml) {
        return ENDPOINT.matcher(yaml.asString(""))
                .results()
                .flatMap(found -> IpAddress.parse(Objects.requireNonNullElse(found.group(1), found.group(2))).stream())
                .toList();
    }

    private static Snapshot.Service service(JsonNode json) {
        return new Snapshot.Service(
                nameOf(json),
                ips(json.at("/spec/clusterIPs").valueStream()),
                ips(Stream.concat(
                        json.at("/status/loadBalancer/ingress").valueStream().map(each -> each.path("ip")),
                        json.at("/spec/externalIPs").valueStream())));
    }

    /** A static pod does not depend on the address that it shows, and deleting it restarts nothing. */
    private static Optional<Snapshot.Pod> pod(JsonNode json) {
        return IpAddress.parse(json.at("/status/podIP").asString(""))
                .filter(ip -> !json.at("/metadata/annotations").has("kubernetes.io/config.mirror")
                        && !json.path("metadata").has("deletionTimestamp"))
                .map(ip ->
                        new Snapshot.Pod(nameOf(json), json.at("/spec/nodeName").asString(""), ip));
    }

    private Map<String, String> waitingRequests(Instant now) {
        record Request(String name, Instant created, boolean waits) {}
        BinaryOperator<Request> newer =
                BinaryOperator.maxBy(Comparator.comparing(Request::created).thenComparing(request -> !request.waits()));
        Map<String, Request> newest = new HashMap<>();
        cluster.forEach(
                ApiList.SERVING_REQUESTS,
                RbacRule.LIST_REQUESTS,
                json -> newest.merge(
                        ServingRequest.nodeNameOf(json.at("/spec/username").asString("")),
                        new Request(
                                json.at("/metadata/name").asString(""),
                                Instant.parse(
                                        json.at("/metadata/creationTimestamp").asString()),
                                json.at("/status/conditions").isEmpty()),
                        newer));
        Range<Instant> overdue = Range.open(now.minus(LIFE_OF_A_REQUEST), now.minus(PATIENCE_FOR_A_REQUEST));
        return Maps.transformValues(
                Maps.filterValues(newest, request -> request.waits() && overdue.contains(request.created())),
                Request::name);
    }

    private static String nameOf(JsonNode object) {
        return object.at("/metadata/namespace").asString("") + "/"
                + object.at("/metadata/name").asString("");
    }

    private static List<IpAddress> ips(Stream<JsonNode> texts) {
        return texts.flatMap(text -> IpAddress.parse(text.asString("")).stream())
                .toList();
    }
}
