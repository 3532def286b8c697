package io.nodeaddr.vsphere;

import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.cloud.http.Reply;
import java.util.Locale;

/**
 * Each kind of request, and the messages for its failures. In lower case, these are the {@code operation} label of the
 * metric.
 */
enum Operation {
    LOG_IN("a login"),
    LOG_OUT("a logout"),
    LIST_DATACENTERS("listing datacenters"),
    LIST_NETWORKS("listing networks"),
    LIST_VMS("listing VMs"),
    LIST_VM_NAMES("listing the names of VMs"),
    FIND_VM("finding a VM by its UUID or host name"),
    GET_VMS("reading VMs"),
    GET_DEVICES("reading the devices and metadata of VMs"),
    GET_ANCESTORS("reading hosts, folders and port groups"),
    READ_TAGS("reading tags");

    private final String title;

    Operation(String title) {
        this.title = title;
    }

    String metric() {
        return name().toLowerCase(Locale.ROOT);
    }

    CloudException malformed(String server) {
        return new CloudException(
                Kind.MALFORMED,
                "the reply of vCenter %s to %s is not what its API promises. Check server and port, and any proxy in front of it."
                        .formatted(server, this));
    }

    /** The fault is the name of a SOAP fault, or empty if the status is all that is known. */
    CloudException refused(String server, Reply reply, String fault) {
        Kind kind = switch (fault) {
            case "InvalidLogin", "NotAuthenticated" -> Kind.UNAUTHORIZED;
            case "NoPermission" -> Kind.FORBIDDEN;
            case "ManagedObjectNotFound" -> Kind.NOT_FOUND;
            case "InvalidArgument", "InvalidRequest", "InvalidProperty", "MethodNotFound" -> Kind.REJECTED;
            default -> Kind.ofStatus(reply.status());
        };
        String advice = switch (kind) {
            case UNAUTHORIZED ->
                this == LOG_IN
                        ? "Check the user, with its domain, and the password."
                        : "It refuses a new session. Check any load balancer in front of it.";
            case FORBIDDEN ->
                this == READ_TAGS
                        ? "To allow that, " + Tags.PERMISSION_FIX
                        : "Give the user the Read-only role on the vCenter, propagated to its children.";
            case THROTTLED -> "If this lasts, raise its rate limit.";
            default -> "Check server and port, and see its log and that of any proxy in front of it.";
        };
        String what = fault.matches("[A-Za-z]{1,64}") ? fault : "HTTP " + reply.status();
        return reply.failure(kind, "the reply of vCenter %s to %s was %s. %s".formatted(server, this, what, advice));
    }

    @Override
    public String toString() {
        return title;
    }
}
