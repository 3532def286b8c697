package io.nodeaddr.core.model;

import java.util.List;
import java.util.Optional;

/** A cloud's answer about one Node. */
public sealed interface Lookup {
    record Found(Instance instance, Match match) implements Lookup {}

    /**
     * The cloud answered in full, and has no such instance.
     *
     * @param detail what was looked for and where, such as {@code no server in region RegionOne is named "a"}
     * @param replacement the ID of the instance that now fits the Node, if its providerID names one that was replaced
     */
    record Missing(String detail, Optional<String> replacement) implements Lookup {
        public Missing(String detail) {
            this(detail, Optional.empty());
        }
    }

    /**
     * A hosts file does not have the Node, which need not be a fault.
     *
     * @param detail the cause and the fix, in whole sentences
     */
    record Unlisted(String detail) implements Lookup {}

    /** Several instances fit, and nothing tells them apart. */
    record Ambiguous(List<String> instanceIds) implements Lookup {
        public Ambiguous {
            instanceIds = instanceIds.stream().sorted().toList();
        }
    }

    /** No complete answer came. The cause is the message of the failure. */
    record Unknown(String cause) implements Lookup {}

    /** What tied the instance to the Node. */
    enum Match {
        PROVIDER_ID("providerID"),
        NAME("name"),
        SYSTEM_UUID("systemUUID"),
        FIRST_LABEL("first-label"),
        /** The host name or an address that the guest reports. */
        REPORTED_NAME("reported-name");

        private final String title;

        Match(String title) {
            this.title = title;
        }

        /** A guess never takes an instance that another Node holds. */
        public boolean isGuess() {
            return this == FIRST_LABEL || this == REPORTED_NAME;
        }

        @Override
        public String toString() {
            return title;
        }
    }
}
