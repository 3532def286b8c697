package io.nodeaddr.controller.kube;

import io.fabric8.kubernetes.api.model.DefaultKubernetesResourceList;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Kind;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonDeserialize;

/** A Node as the informer holds it. The parser skips images, conditions and the rest, so they never reach the heap. */
@Group("")
@Version("v1")
@Kind("Node")
@Plural("nodes")
@JsonDeserialize(using = SlimNode.Reader.class)
public final class SlimNode implements HasMetadata {
    private final NodeView view;

    private SlimNode(NodeView view) {
        this.view = view;
    }

    NodeView view() {
        return view;
    }

    /** Made on demand, because its empty collections would outweigh the view. */
    @Override
    public ObjectMeta getMetadata() {
        ObjectMeta metadata = new ObjectMeta();
        metadata.setName(view.name());
        metadata.setUid(view.uid());
        metadata.setResourceVersion(view.version());
        return metadata;
    }

    @Override
    public void setMetadata(ObjectMeta metadata) {
        throw new UnsupportedOperationException("a cached Node is read-only");
    }

    /** The client sets this on each item of a list. It is always v1. */
    @Override
    public void setApiVersion(String version) {}

    static final class Reader extends ValueDeserializer<SlimNode> {
        @Override
        public SlimNode deserialize(JsonParser json, DeserializationContext context) {
            return new SlimNode(NodeJson.read(json));
        }
    }

    /** A page of the Node list. */
    public static final class Page extends DefaultKubernetesResourceList<SlimNode> {}
}
