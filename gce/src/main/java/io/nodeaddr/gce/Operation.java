package io.nodeaddr.gce;

import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.core.Text;
import java.util.Locale;

/** A kind of request to Compute Engine. */
enum Operation {
    GET_INSTANCE("compute.instances.get"),
    LIST_INSTANCES("compute.instances.list"),
    LIST_NETWORKS("compute.networks.list"),
    LIST_ZONES("compute.zones.list");

    static final String SERVER = "Compute Engine";

    private static final String CHECK_THE_WAY = "Check api-endpoint, and any proxy on the way.";

    private final String permission;

    Operation(String permission) {
        this.permission = permission;
    }

    String permission() {
        return permission;
    }

    String metricName() {
        return name().toLowerCase(Locale.ROOT);
    }

    CloudException malformed() {
        return new CloudException(
                Kind.MALFORMED,
                "the reply to %s is not what Compute Engine sends. %s".formatted(permission, CHECK_THE_WAY));
    }

    /** The message is the same for every instance, so that equal failures are reported once. */
    CloudException explain(HttpError error, String project) {
        return error.asFailure(SERVER, Kind.ofStatus(error.status()), causeOf(error, project));
    }

    private String causeOf(HttpError error, String project) {
        String words = error.explanation();
        String refused = "Compute Engine refused %s in project %s".formatted(permission, project);
        if (error.status() == 401) {
            return "Compute Engine refused the access token. Check token-url and the credentials.";
        } else if (words.isEmpty()) {
            return "%s got HTTP %d from something other than Compute Engine. %s"
                    .formatted(permission, error.status(), CHECK_THE_WAY);
        } else if (error.reason().equals("accessNotConfigured")) {
            return "the Compute Engine API is off in project %s. Check project-id, or enable compute.googleapis.com."
                    .formatted(project);
        } else if (error.reason().equals("insufficientPermissions")) {
            return "the token's scopes do not allow %s. Give the VM the compute.readonly or cloud-platform access scope."
                    .formatted(permission);
        } else if (error.status() == 403 && words.startsWith("Required ")) {
            return refused + ". Add it to the service account's role.";
        } else if (error.status() == 404 && words.contains("'projects/" + project + "'")) {
            return "Compute Engine has no project %s. Check project-id and network-project-id.".formatted(project);
        }
        // Later sentences carry request IDs.
        return "%s with HTTP %d: %s.".formatted(refused, error.status(), Text.quote(words.split("\\. ", 2)[0]));
    }
}
