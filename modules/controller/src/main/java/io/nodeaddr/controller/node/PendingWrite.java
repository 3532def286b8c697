package io.nodeaddr.controller.node;

import io.nodeaddr.controller.kube.NodeView;

/**
 * A patch that the API server accepted and the watch has not shown yet. The reply has only a resourceVersion, and
 * admission may have changed the rest, so only the watch tells what the patch did.
 *
 * @param expected the Node as the patch would leave it, with the resourceVersion of the reply
 */
record PendingWrite(Patch patch, NodeView before, NodeView expected) {}
