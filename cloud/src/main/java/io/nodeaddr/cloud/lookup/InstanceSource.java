package io.nodeaddr.cloud.lookup;

import io.nodeaddr.core.model.NodeIdentity;
import java.util.List;
import java.util.Optional;

/**
 * What a cloud gives to {@link ListOrGet}, for one search. {@code T} is an instance as the cloud's API describes it. A
 * Node that is neither {@link #isCertain certain} nor {@link #isDecided decided} has a get.
 */
public interface InstanceSource<T> {
    /** The keys that the Node's instance could have. */
    List<LookupKey> keysOf(NodeIdentity node);

    /** Unique among the instances, since two pages can show the same one. */
    Object idOf(T instance);

    /** Asks the cloud about one Node, and answers for it. Throws {@link CloudException} if a call fails. */
    void get(NodeIdentity node);

    /**
     * Passes each page to {@link Listing#addPage} until that returns false. Throws {@link CloudException} if a call
     * fails.
     *
     * @return whether every instance was listed
     */
    boolean list(Listing<T> listing);

    /** Whether this instance, which has one of the Node's keys, is the Node's whatever later pages hold. */
    default boolean isCertain(NodeIdentity node, T instance) {
        return false;
    }

    /** Whether the list, which has ended, is enough to answer for the Node. Absence from a list proves nothing. */
    default boolean isDecided(NodeIdentity node, Instances<T> listed, boolean isComplete) {
        return false;
    }

    /** Chooses each Node's instance, maps it to the model, and passes that to {@link Search#answer}. */
    void answer(List<NodeIdentity> nodes, Instances<T> instances);

    /** An outage in one zone does not stop the calls to another. */
    default String zoneOf(NodeIdentity node) {
        return "";
    }

    /** Instances by key, from a list or from the API, so that one rule can choose among either. */
    interface Instances<T> {
        List<T> with(LookupKey key);

        default Optional<T> withId(String id) {
            return with(LookupKey.id(id)).stream().findFirst();
        }
    }
}
