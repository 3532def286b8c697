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

    /** In words that are the same for every instance, so that equal failures are reported once. */
    CloudException explain(HttpError refusal, String project) {
        return refusal.asFailure(SERVER, Kind.ofStatus(refusal.status()), causeOf(refusal, project));
    }

    private String causeOf(HttpError refusal, String project) {
        String words = refusal.explanation();
        String refused = "Compute Engine refused %s in project %s".formatted(permission, project);
        if (refusal.status() == 401) {
            return "Compute Engine refused the access token. Check token-url and the credentials.";
        } else if (words.isEmpty()) {
            return "%s got HTTP %d from something other than Compute Engine. %s"
                    .formatted(permission, refusal.status(), CHECK_THE_WAY);
        } else if (refusal.reason().equals("accessNotConfigured")) {
            return "the Compute Engine API is off in project %s. Check project-id, or enable compute.googleapis.com."
                    .formatted(project);
        } else if (refusal.reason().equals("insufficientPermissions")) {
            return "the token's scopes do not allow %s. Give the VM the compute.readonly or cloud-platform access scope."
                    .formatted(permission);
        } else if (refusal.status() == 403 && words.startsWith("Required ")) {
            return refused + ". Add it to the service account's role.";
        } else if (refusal.status() == 404 && words.contains("'projects/" + project + "'")) {
            return "Compute Engine has no project %s. Check project-id and network-project-id.".formatted(project);
        }
        // Later sentences carry request IDs.
        return "%s with HTTP %d: %s.".formatted(refused, refusal.status(), Text.quote(words.split("\\. ", 2)[0]));
    }
}
