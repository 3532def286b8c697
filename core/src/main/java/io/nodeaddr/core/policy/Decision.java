package io.nodeaddr.core.policy;

import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.policy.move.Move;
import java.util.List;
import java.util.Optional;

/** The outcome for one Node. The patcher, the certificate approver, {@code plan} and {@code explain} all act on it. */
public sealed interface Decision {
    /** One for every address that the cloud reported. */
    List<Verdict> verdicts();

    /** The Node's instance, if exactly one was found. */
    Optional<Instance> identified();

    /** What a running Node must not keep while it is held, or while its move waits. */
    LostAddresses lost();

    /**
     * The Node should have exactly these addresses.
     *
     * @param moves the one of its first InternalIP comes first, if that moves
     * @param paced whether a running Node moves or gains a family, and no annotation asks for that
     * @param conflict says so if a declared address goes against a selector
     * @param fallback says so if an InternalIP was chosen because none of the cloud's own keys matched
     * @param nodeIpsUnknownToCcm the addresses of the kubelet's --node-ip for which a CCM would refuse the Node
     */
    record Publish(
            Instance instance,
            List<NodeAddress> addresses,
            List<Verdict> verdicts,
            List<Move> moves,
            boolean paced,
            LostAddresses lost,
            Optional<String> conflict,
            Optional<String> fallback,
            List<IpAddress> nodeIpsUnknownToCcm)
            implements Decision {
        @Override
        public Optional<Instance> identified() {
            return Optional.of(instance);
        }
    }

    /**
     * The Node keeps its addresses and its taint.
     *
     * @param message the cause, the candidates and the fix, in whole sentences
     */
    record Hold(
            HoldReason reason,
            String message,
            Optional<Instance> identified,
            List<Verdict> verdicts,
            LostAddresses lost)
            implements Decision {
        public static Hold because(HoldReason reason, String message) {
            return new Hold(reason, message, Optional.empty(), List.of(), LostAddresses.NONE);
        }

        /** With the verdicts on this instance's addresses, of which a hold publishes none. */
        Hold on(Instance instance, List<Verdict> its) {
            return new Hold(
                    reason,
                    message,
                    Optional.of(instance),
                    its.stream().map(Verdict::withheld).toList(),
                    lost);
        }

        Hold losing(LostAddresses addresses) {
            return new Hold(reason, message, identified, verdicts, addresses);
        }
    }
}
