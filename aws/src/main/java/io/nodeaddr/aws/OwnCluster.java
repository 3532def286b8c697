package io.nodeaddr.aws;

import io.nodeaddr.core.Text;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.services.ec2.model.Instance;

/** Which cluster this is. Where the settings do not say, the tags of this host's instance do, as in the CCM. */
final class OwnCluster {
    private static final Logger log = LoggerFactory.getLogger(OwnCluster.class);

    private final Ec2Api api;
    private final InstanceMetadata metadata;
    private volatile @Nullable Identity known;
    private String lastWarning = "";

    OwnCluster(ClusterTag configured, Ec2Api api, InstanceMetadata metadata) {
        this.api = api;
        this.metadata = metadata;
        this.known = configured.clusterId().isEmpty() ? null : new Identity(List.of(configured), "");
    }

    /** Throws if EC2 fails, since the instance may still have a tag. */
    synchronized Identity identity() {
        Identity identity = known;
        if (identity == null) {
            identity = derive();
            known = identity;
        }
        return identity;
    }

    /** The last one that was logged, if any. */
    synchronized List<String> warnings() {
        return lastWarning.isEmpty() ? List.of() : List.of(lastWarning);
    }

    /** Instance metadata may have been down for a moment, or the instance tagged since. An ID that was found stays. */
    void expire() {
        Identity identity = known;
        if (identity != null && identity.tags().isEmpty()) {
            known = null;
        }
    }

    private Identity derive() {
        if (metadata.isDisabled()) {
            return new Identity(List.of(), ""); // reading the settings has warned of this
        }
        Optional<String> id = metadata.instanceId();
        if (id.isEmpty()) {
            return without("instance metadata names no instance");
        }
        List<Instance> listed =
                api.instances(Ec2Api.filter("instance-id", List.of(id.get()))).all();
        String own = "this host's instance " + id.get();
        if (listed.isEmpty()) {
            return without("EC2 in %s does not list %s".formatted(api.region(), own));
        }
        List<ClusterTag> tags = ClusterTag.among(Ec2Api.tags(listed.get(0).tags()));
        if (tags.isEmpty()) {
            return without(own + " has no cluster's tag");
        }
        String ids =
                Text.list(tags.stream().map(tag -> Text.quote(tag.clusterId())).toList());
        if (tags.size() > 1) {
            warn(
                    "No cluster ID is set, and %s has the tags of several (%s), so a Node may match an instance of any of them. Set KubernetesClusterID in [Global]."
                            .formatted(own, ids));
        }
        return new Identity(tags, "The cluster ID is taken from %s: %s".formatted(own, ids));
    }

    private Identity without(String reason) {
        String warning = "No cluster ID is set, and %s. %s".formatted(reason, ClusterTag.WITHOUT_ID);
        warn(warning);
        return new Identity(List.of(), warning);
    }

    private void warn(String warning) {
        if (!warning.equals(lastWarning)) {
            log.warn("{}", warning);
        }
        lastWarning = warning;
    }

    /**
     * The tags that make an instance the cluster's.
     *
     * @param remark where they come from, or why there are none. Empty if the settings show that
     */
    record Identity(List<ClusterTag> tags, String remark) {
        boolean hasTag(Instance instance) {
            return !Collections.disjoint(tags, ClusterTag.among(Ec2Api.tags(instance.tags())));
        }

        /** Without a cluster ID, no tag is asked of an instance that was found by its own ID. */
        boolean includes(Instance instance) {
            return tags.isEmpty() || hasTag(instance);
        }

        /** The text, followed by the remark if there is one. */
        String withRemark(String text) {
            return remark.isEmpty() ? text : text + ". " + remark;
        }
    }
}
