package io.nodeaddr.core.policy;

import com.google.common.base.Ascii;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.Collections;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What ties a Node to an instance without a word from the cloud. A Node can only be on one that shares a key with it. */
final class MatchKeys {
    private MatchKeys() {}

    static Set<String> of(NodeIdentity node) {
        String instance = node.namesInstance() ? lastSegment(node.providerId()) : "";
        return keys(Stream.of(Text.firstLabel(node.name()), node.systemUuid(), instance));
    }

    static Set<String> of(Instance instance) {
        return keys(Stream.concat(
                Stream.of(instance.id(), lastSegment(instance.providerId())),
                instance.names().proven().stream().map(Text::firstLabel)));
    }

    /** Whether the Node's providerID is the instance's, with or without the region or zone that it may carry. */
    static boolean holds(NodeIdentity node, Instance instance) {
        return node.hasProviderId()
                && (node.providerId().equals(instance.providerId())
                        || Ascii.equalsIgnoreCase(lastSegment(node.providerId()), instance.id()));
    }

    /** Whether the Node has the instance's whole name, or its ID as the systemUUID. */
    static boolean resembles(NodeIdentity node, Instance instance) {
        return Ascii.equalsIgnoreCase(node.systemUuid(), instance.id())
                || instance.names().proven().stream().anyMatch(name -> Ascii.equalsIgnoreCase(name, node.name()));
    }

    /** Whether a look-up of the Node could end on the instance that the guesser was matched to. */
    static boolean couldLeadTo(NodeIdentity node, Instance instance, String guesser) {
        if (node.namesInstance()) {
            return Ascii.equalsIgnoreCase(lastSegment(node.providerId()), lastSegment(instance.providerId()));
        }
        return Ascii.equalsIgnoreCase(Text.firstLabel(node.name()), Text.firstLabel(guesser))
                || !Collections.disjoint(of(node), of(instance));
    }

    private static Set<String> keys(Stream<String> texts) {
        return texts.filter(text -> !text.isEmpty()).map(Ascii::toLowerCase).collect(Collectors.toSet());
    }

    private static String lastSegment(String providerId) {
        return providerId.substring(providerId.lastIndexOf('/') + 1);
    }
}
