package io.nodeaddr.controller.kube;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.core.model.NodeState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * Reads the parts of a Node's JSON that nodeaddr needs, and skips the rest. It runs for each heartbeat of each kubelet,
 * so it streams where data binding would be shorter. Values that many Nodes share are interned.
 */
final class NodeJson {
    private static final Interner<String> TEXTS = Interners.newWeakInterner();
    private static final Interner<List<Map<String, String>>> TAINTS = Interners.newWeakInterner();
    private static final Interner<Map<String, List<String>>> WRITERS = Interners.newWeakInterner();
    private static final Interner<Map<String, String>> SPEC_WRITERS = Interners.newWeakInterner();

    private final JsonParser json;
    private final Map<String, String> labels = new HashMap<>();
    private final Map<String, String> annotations = new HashMap<>();
    private final Map<String, List<String>> writers = new HashMap<>();
    private final Map<String, String> specWriters = new HashMap<>();
    private final List<Map<String, String>> cloudTaints = new ArrayList<>();
    private final List<Map<String, String>> otherTaints = new ArrayList<>();
    private final List<NodeAddress> addresses = new ArrayList<>();
    private String name = ""; // a bookmark has only a version
    private String uid = "";
    private String version = "";
    private String providerId = "";
    private String systemUuid = "";
    private boolean hasStartupTaint;
    private boolean cordoned;
    private int kubeletPort;

    private NodeJson(JsonParser json) {
        this.json = json;
    }

    /** The parser is at the start of the Node, and is left at its end. */
    static NodeView read(JsonParser json) {
        return new NodeJson(json).node();
    }

    private NodeView node() {
        while (nextField()) {
            switch (json.currentName()) {
                case "metadata" -> metadata();
                case "spec" -> spec();
                case "status" -> status();
                default -> json.skipChildren();
            }
        }
        annotations.keySet().removeIf(key -> !NodeState.isRead(key));
        NodeState state = new NodeState(
                new NodeIdentity(name, providerId, systemUuid),
                addresses,
                labels,
                annotations,
                !cloudTaints.isEmpty(),
                hasStartupTaint);
        return new NodeView(
                uid,
                version,
                state,
                TAINTS.intern(otherTaints),
                WRITERS.intern(writers),
                kubeletPort,
                TAINTS.intern(cloudTaints),
                SPEC_WRITERS.intern(specWriters),
                cordoned);
    }

    private void metadata() {
        while (nextField()) {
            switch (json.currentName()) {
                case "name" -> name = json.getString();
                case "uid" -> uid = json.getString();
                case "resourceVersion" -> version = json.getString();
                case "labels" -> texts().forEach((key, value) -> labels.put(TEXTS.intern(key), TEXTS.intern(value)));
                case "annotations" -> annotations.putAll(texts());
                case "managedFields" -> {
                    while (nextItem()) {
                        manager();
                    }
                }
                default -> json.skipChildren();
            }
        }
    }

    private void spec() {
        while (nextField()) {
            switch (json.currentName()) {
                case "providerID" -> providerId = json.getString();
                case "unschedulable" -> cordoned = json.getValueAsBoolean();
                case "taints" -> {
                    while (nextItem()) {
                        Map<String, String> taint = texts();
                        String key = taint.get("key");
                        (NodeState.UNINITIALIZED_TAINT.equals(key) ? cloudTaints : otherTaints).add(taint);
                        hasStartupTaint |= NodeState.STARTUP_TAINT.equals(key);
                    }
                }
                default -> json.skipChildren();
            }
        }
    }

    private void status() {
        while (nextField()) {
            switch (json.currentName()) {
                case "addresses" -> {
                    while (nextItem()) {
                        Map<String, String> entry = texts();
                        String type = TEXTS.intern(entry.getOrDefault("type", ""));
                        addresses.add(new NodeAddress(type, entry.getOrDefault("address", "")));
                    }
                }
                case "nodeInfo" -> within("systemUUID", () -> systemUuid = json.getString());
                case "daemonEndpoints" ->
                    within("kubeletEndpoint", () -> within("Port", () -> kubeletPort = json.getValueAsInt()));
                default -> json.skipChildren();
            }
        }
    }

    private void manager() {
        String manager = "unknown";
        List<String> types = new ArrayList<>();
        Set<String> spec = new HashSet<>();
        while (nextField()) {
            switch (json.currentName()) {
                case "manager" -> manager = json.getString();
                case "fieldsV1" -> ownedFields(types, spec);
                default -> json.skipChildren();
            }
        }
        for (String type : types) {
            writers.computeIfAbsent(type, unused -> new ArrayList<>()).add(manager);
        }
        for (String field : List.of(NodeView.TAINTS, NodeView.PROVIDER_ID)) {
            if (spec.contains("f:" + field)) {
                specWriters.put(field, manager);
            }
        }
    }

    private void ownedFields(List<String> types, Set<String> spec) {
        while (nextField()) {
            switch (json.currentName()) {
                case "f:status" -> within("f:addresses", () -> ownedTypes(types));
                case "f:spec" -> spec.addAll(texts().keySet());
                default -> json.skipChildren();
            }
        }
    }

    /** A manager wrote a type if it owns the entry's address, or the whole of a type that appears more than once. */
    private void ownedTypes(List<String> types) {
        while (nextField()) {
            String key = json.currentName();
            Map<String, String> owned = texts();
            for (AddressType type : AddressType.values()) {
                if (key.contains(type.toString()) && (owned.isEmpty() || owned.containsKey("f:address"))) {
                    types.add(type.toString());
                }
            }
        }
    }

    /** Reads a flat object. A value that is null or nested is empty, as a null one is in Kubernetes. */
    private Map<String, String> texts() {
        Map<String, String> texts = new HashMap<>();
        while (json.nextToken() == JsonToken.PROPERTY_NAME) {
            String key = json.currentName();
            json.nextToken();
            texts.put(key, json.getValueAsString(""));
            json.skipChildren();
        }
        return texts;
    }

    /** Reads one field of an object, and skips the others. */
    private void within(String field, Runnable read) {
        while (nextField()) {
            if (field.equals(json.currentName())) {
                read.run();
            } else {
                json.skipChildren();
            }
        }
    }

    /** Moves to the next value of this object that is not null. */
    private boolean nextField() {
        while (json.nextToken() == JsonToken.PROPERTY_NAME) {
            if (json.nextToken() != JsonToken.VALUE_NULL) {
                return true;
            }
        }
        return false;
    }

    private boolean nextItem() {
        return json.nextToken() == JsonToken.START_OBJECT;
    }
}
