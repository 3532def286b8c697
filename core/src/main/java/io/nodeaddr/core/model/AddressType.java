package io.nodeaddr.core.model;

/** The types of {@code status.addresses}, in the order in which nodeaddr writes them. */
public enum AddressType {
    INTERNAL_IP("InternalIP"),
    EXTERNAL_IP("ExternalIP"),
    INTERNAL_DNS("InternalDNS"),
    HOSTNAME("Hostname"),
    EXTERNAL_DNS("ExternalDNS");

    private final String apiName;

    AddressType(String apiName) {
        this.apiName = apiName;
    }

    /** As Kubernetes spells it. */
    @Override
    public String toString() {
        return apiName;
    }
}
