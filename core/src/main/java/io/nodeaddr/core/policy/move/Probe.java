package io.nodeaddr.core.policy.move;

import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.NodeState;
import java.util.function.Function;

/** The two addresses on which a kubelet is tried before its Node moves. The cloud confirms both. */
public record Probe(IpAddress from, IpAddress to) {
    private static final int ROUNDS = 3;

    /**
     * Shakes hands on both. A kubelet that answers on the new address alone has its Node moved without a drain, and one
     * that was just starting, or a lost packet, looks the same. So that result has to come up several times in a row.
     */
    public Result run(Function<IpAddress, Handshake> dialler) {
        Result result = once(dialler);
        for (int round = 1; round < ROUNDS && result.onNew().isOpen() && !result.isAlike(); round++) {
            result = once(dialler);
        }
        return result;
    }

    private Result once(Function<IpAddress, Handshake> dialler) {
        Handshake onNew = dialler.apply(to);
        if (from.equals(to)) {
            return new Result(onNew, onNew);
        }
        // A link-local or loopback address leads to this host or its metadata server, whatever the cloud says.
        return new Result(
                from.scope() == IpAddress.Scope.GLOBAL
                        ? dialler.apply(from)
                        : Handshake.withoutCertificate(Handshake.Connection.UNREACHABLE),
                onNew);
    }

    public record Result(Handshake onOld, Handshake onNew) {
        boolean isSilent() {
            return !onOld.isOpen() && !onNew.isOpen();
        }

        boolean isAlike() {
            return onOld.equals(onNew);
        }

        /** False also where the old address is a stranger's, as it can be when ranges overlap. */
        boolean kubeletAnswersOnOld(NodeState node) {
            return onOld.isOpen() && (names(onOld, node) || !names(onNew, node));
        }

        private static boolean names(Handshake handshake, NodeState node) {
            return handshake.certificate().filter(it -> it.names(node)).isPresent();
        }
    }
}
