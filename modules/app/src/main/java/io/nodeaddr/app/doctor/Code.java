package io.nodeaddr.app.doctor;

import java.util.Locale;

/** The kinds of finding, in the order in which they are shown: causes before their symptoms. The names never change. */
public enum Code {
    NO_INTERNAL_IP,
    SHARED_ADDRESS,
    VIRTUAL_IP,
    POD_OR_SERVICE_ADDRESS,
    MISSING_FAMILY,
    NODE_IP_NOT_PUBLISHED,
    CNI_DISAGREES,
    STALE_PODS,
    KUBELET_UNREACHABLE,
    KUBELET_CERTIFICATE;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
