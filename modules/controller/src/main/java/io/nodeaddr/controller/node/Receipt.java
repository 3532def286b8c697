package io.nodeaddr.controller.node;

import io.nodeaddr.controller.kube.NodeView;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeState;

/**
 * A patch that the API server accepted. That proves little: the reply has only a version, and admission may have
 * rewritten the rest. So what the patch did is told only when the watch shows the Node.
 *
 * @param expected the Node as the patch would leave it, with the version of the reply
 */
record Receipt(Patch patch, NodeState before, NodeView expected) {
    /** Gives the Node its news, from the version that the patch made or a later one. */
    void check(NodeView seen, TrackedNode node) {
        if (patch.part() == Patch.Part.METADATA) {
            checkMetadata(seen.state(), node);
            return;
        }
        // In a later version, other addresses are another writer's, and ours were there in between.
        NodeState after = (seen.version().equals(expected.version()) ? seen : expected).state();
        if (!NodeAddress.same(after.addresses(), expected.state().addresses())) {
            node.drift().blameAdmission();
        } else if (patch.initialises()) {
            node.add(new News.Initialised(after.addresses()));
        }
        if (!before.isTainted() && !patch.initialises()) {
            checkAddresses(after, node);
        } else if (!after.firstInternalIps().equals(expected.state().firstInternalIps())) {
            node.drift().firstInternalIpKeptOut(); // a CCM may untaint the Node before the next try
        }
    }

    private void checkMetadata(NodeState after, TrackedNode node) {
        if (patch.initialises()) {
            if (!after.hasStartupTaint()
                    && !(after.uninitialized() && patch.change().removesTaint())) {
                node.add(new News.Initialised(after.addresses()));
            }
        } else if (after.labels().entrySet().containsAll(patch.change().labels().entrySet())
                && after.identity()
                        .providerId()
                        .equals(expected.state().identity().providerId())) {
            node.add(new News.Labelled());
        }
    }

    private void checkAddresses(NodeState after, TrackedNode node) {
        if (!after.addresses().equals(before.addresses())) {
            node.add(new News.Readdressed(before.addresses(), after.addresses()));
        }
        if (before.hasManagedLabel() && !after.hasManagedLabel()) {
            node.add(new News.Unlabelled());
        }
        patch.newInternalIp().ifPresent(news -> {
            if (after.firstInternalIps().equals(news.to())) {
                node.add(news);
            } else {
                node.drift().firstInternalIpKeptOut();
            }
        });
    }
}
