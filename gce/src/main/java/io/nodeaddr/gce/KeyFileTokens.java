package io.nodeaddr.gce;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.auth.oauth2.AccessToken;
import com.google.auth.oauth2.GoogleCredentials;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.cloud.http.Http;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Date;
import java.util.function.Supplier;

/** Trades a credentials file for tokens, through Google's auth library. */
record KeyFileTokens(CredentialSource.KeyFile key, Http http, CloudCalls calls) implements Supplier<Token> {
    private static final String TITLE = "Google's token endpoint";
    // As upstream. Workload identity federation and impersonation accept no narrower one.
    private static final String SCOPE = "https://www.googleapis.com/auth/cloud-platform";

    @Override
    public Token get() {
        GoogleCredentials credentials = load();
        return calls.call("token", () -> exchange(credentials));
    }

    private GoogleCredentials load() {
        try {
            InputStream json = new ByteArrayInputStream(key.json().value().getBytes(UTF_8));
            return GoogleCredentials.fromStream(json, () -> new GoogleTransport(http, TITLE))
                    .createScoped(SCOPE);
        } catch (IOException | RuntimeException e) {
            throw unusable(Kind.REJECTED, "lack a field or have a damaged key. Create the file again.");
        }
    }

    private Token exchange(GoogleCredentials credentials) {
        try {
            AccessToken token = credentials.refreshAccessToken();
            Date expiry = token.getExpirationTime();
            return Token.from(TITLE, token.getTokenValue(), expiry == null ? null : expiry.toInstant());
        } catch (HttpError error) {
            String cause = "%s refused %s (%s).".formatted(TITLE, key.title(), error.oauthError());
            String fix = " Check that the account and its key still exist, and that the host's clock is right.";
            throw error.asFailure(TITLE, Kind.UNAUTHORIZED, cause + fix);
        } catch (CloudException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw unusable(Kind.MALFORMED, "gave no token. Check the URLs and files that they name.");
        }
    }

    private CloudException unusable(Kind kind, String problem) {
        return new CloudException(kind, "the credentials in " + key.json().origin() + " " + problem);
    }
}
