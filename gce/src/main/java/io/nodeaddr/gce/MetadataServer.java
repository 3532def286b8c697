package io.nodeaddr.gce;

import com.google.common.primitives.Ints;
import com.google.gson.JsonObject;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.cloud.http.Http;
import io.nodeaddr.cloud.http.Request;
import java.net.URI;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.regex.Pattern;

/** The VM's metadata server. Google's own client for it takes its address from the process's environment only. */
record MetadataServer(URI base, Http http, CloudCalls calls, InstantSource clock) {
    private static final String TITLE = "the metadata server";

    String project() {
        return setting("project/project-id", "project-id", Names.PROJECT);
    }

    String zone() {
        return setting("instance/zone", "local-zone", Names.ZONE);
    }

    Token token() {
        String fix =
                "Attach a service account to the VM, or set token-url = nil and " + CredentialSource.KEY_VARIABLE + ".";
        return calls.call("metadata_token", () -> {
            JsonObject reply = Json.object(get("instance/service-accounts/default/token", "token", fix));
            Integer seconds = Ints.tryParse(Json.text(reply, "expires_in"));
            Instant expiry = seconds == null ? null : clock.instant().plusSeconds(seconds);
            return Token.from(TITLE, Json.text(reply, "access_token"), expiry);
        });
    }

    private String setting(String path, String key, Pattern form) {
        String fix = "Set " + key + " in [global].";
        return calls.call("metadata", () -> {
            String value = Names.lastSegment(get(path, key, fix).strip());
            if (!form.matcher(value).matches()) {
                throw new CloudException(Kind.MALFORMED, "%s gave no valid %s. %s".formatted(TITLE, key, fix));
            }
            return value;
        });
    }

    private String get(String path, String what, String fix) {
        Request request = Request.get(TITLE, base.resolve(path), Map.of("Metadata-Flavor", "Google"));
        try {
            return HttpError.check(http.send(request)).text();
        } catch (HttpError error) {
            // A VM without a service account gets a 404, which must back off like any refused login.
            Kind kind = error.status() == 404 ? Kind.REJECTED : Kind.ofStatus(error.status());
            throw error.asFailure(
                    TITLE, kind, "%s gave no %s (HTTP %d). %s".formatted(TITLE, what, error.status(), fix));
        } catch (CloudException e) {
            throw new CloudException(
                    e.kind(), "%s at %s did not answer. %s".formatted(TITLE, base.getAuthority(), fix));
        }
    }
}
