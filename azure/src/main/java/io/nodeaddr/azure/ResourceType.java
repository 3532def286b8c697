package io.nodeaddr.azure;

import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.cloud.http.Reply;
import java.util.Set;

/** The types of resource that are read, and what their failures mean. */
enum ResourceType {
    VMS("Microsoft.Compute/virtualMachines"),
    NICS("Microsoft.Network/networkInterfaces"),
    PUBLIC_IPS("Microsoft.Network/publicIPAddresses"),
    NETWORKS("Microsoft.Network/virtualNetworks"),
    SCALE_SETS("Microsoft.Compute/virtualMachineScaleSets"),
    SET_VMS("Microsoft.Compute/virtualMachineScaleSets/virtualMachines"),
    SET_NICS("Microsoft.Compute/virtualMachineScaleSets/networkInterfaces"),
    SET_VM_NICS("Microsoft.Compute/virtualMachineScaleSets/virtualMachines/networkInterfaces"),
    SET_PUBLIC_IPS("Microsoft.Compute/virtualMachineScaleSets/publicIPAddresses"),
    SET_VM_PUBLIC_IPS(
            "Microsoft.Compute/virtualMachineScaleSets/virtualMachines/networkInterfaces/ipConfigurations/publicIPAddresses");

    /** Any other 404 may be a proxy's, or be about the subscription or the API version. */
    private static final Set<String> GONE =
            Set.of("ResourceNotFound", "NotFound", "ResourceGroupNotFound", "ParentResourceNotFound");

    private final String type;

    ResourceType(String type) {
        this.type = type;
    }

    String permission() {
        return type + "/read";
    }

    /** Its kind is {@code NOT_FOUND} only if Resource Manager itself says that the resource is gone. */
    CloudException failure(Reply reply, ListScope scope) {
        String code = Json.text(Json.of(reply), "error", "code");
        String cause = "%s answered a read of %s in %s with HTTP %d%s."
                .formatted(
                        Session.SERVICE, type, scope, reply.status(), code.matches("[A-Za-z]{1,64}") ? " " + code : "");
        return switch (reply.status()) {
            case 401 -> reply.failure(cause + " Check that tenantId is the subscription's tenant.");
            case 403 -> reply.failure("%s Grant %s on that group.".formatted(cause, permission()));
            case 404 ->
                reply.failure(
                        GONE.contains(code) ? Kind.NOT_FOUND : Kind.MALFORMED,
                        cause + " Check subscriptionId, the group's name, and any proxy on the way.");
            case 429 ->
                reply.failure(Session.SERVICE
                        + " is throttling requests. If this lasts, look for other heavy users of the subscription.");
            default -> reply.failure(cause);
        };
    }

    CloudException malformed() {
        return new CloudException(
                Kind.MALFORMED,
                "the reply to a read of %s is not what %s promises. Check any proxy on the way."
                        .formatted(type, Session.SERVICE));
    }
}
