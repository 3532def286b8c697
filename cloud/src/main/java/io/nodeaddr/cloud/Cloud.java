package io.nodeaddr.cloud;

import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Network;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** Reports facts about instances. It chooses nothing, never writes to the cloud, and is safe for concurrent use. */
public interface Cloud extends AutoCloseable {
    /**
     * Gives exactly one answer for each Node, from any thread and as soon as that instance's facts are complete, and
     * returns after the last. The facts are fetched after this call began. A failure is a {@link Lookup.Unknown}: it
     * is never thrown, and never reported as a missing instance or a shorter list of NICs.
     */
    void find(Set<NodeIdentity> nodes, BiConsumer<NodeIdentity, Lookup> answer);

    /**
     * Like {@link #find}, for the periodic pass over the Nodes. It may repeat facts from an earlier call, if the cloud
     * now reports no change to them. Such a report can be incomplete, so no certificate rests on these answers.
     */
    default void sweep(Set<NodeIdentity> nodes, BiConsumer<NodeIdentity, Lookup> answer) {
        find(nodes, answer);
    }

    /**
     * Proves that the credentials work, and readies the client for {@link #find}.
     *
     * @return the identity and the project, in a few words
     * @throws CloudException if they do not
     */
    String logIn();

    /** Tries each kind of call that {@link #find} makes, with the smallest request that will do. */
    List<Permission> checkPermissions();

    /**
     * Every network that {@code internal-network-name} could name.
     *
     * @throws CloudException if they cannot be listed
     */
    List<Network> networks();

    /** Problems in the settings that the calls so far have revealed, for commands that have no log. It makes no call. */
    default List<String> warnings() {
        return List.of();
    }

    /** Clears what is cached between calls, such as the names of networks. Each sweep starts with this. */
    void expireCaches();

    @Override
    void close();

    /**
     * The result of one permission check.
     *
     * @param name as the cloud's access control calls it
     * @param required false if nodeaddr does its job without it
     * @param problem why the call failed, and the fix
     */
    record Permission(String name, boolean required, Optional<String> problem) {
        public static Permission tried(String name, boolean required, Runnable call) {
            try {
                call.run();
                return new Permission(name, required, Optional.empty());
            } catch (CloudException e) {
                return new Permission(name, required, Optional.of(e.getMessage()));
            }
        }
    }
}
