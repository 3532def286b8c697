package io.nodeaddr.core.policy;

/** Why a Node is left as it is. The names are Event reasons and metric labels. */
public enum HoldReason {
    CLOUD_UNAVAILABLE("CloudUnavailable"),
    INSTANCE_NOT_FOUND("InstanceNotFound"),
    NOT_IN_HOSTS_FILE("NotInHostsFile"),
    INSTANCE_AMBIGUOUS("InstanceAmbiguous"),
    NO_MATCHING_NETWORK("NoMatchingNetwork"),
    DECLARATION_INVALID("DeclarationInvalid"),
    DECLARATION_NOT_CONFIRMED("DeclarationNotConfirmed"),
    NO_USABLE_ADDRESS("NoUsableAddress"),
    INSTANCE_CLAIMED("InstanceClaimed"),
    ZONE_UNKNOWN("ZoneUnknown"),
    NIC_WITHOUT_ADDRESS("NicWithoutAddress"),
    INTERNAL_IP_FLAPPING("InternalIPFlapping");

    private final String title;

    HoldReason(String title) {
        this.title = title;
    }

    @Override
    public String toString() {
        return title;
    }
}
