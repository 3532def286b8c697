package io.nodeaddr.cloud.http;

import static com.google.common.base.Strings.nullToEmpty;

import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import okhttp3.Headers;
import okio.ByteString;

/** A whole HTTP reply, of any status. No message may quote its body, which can repeat a secret. */
public final class Reply {
    private final int status;
    private final Headers headers;
    private final ByteString body;

    Reply(int status, Headers headers, ByteString body) {
        this.status = status;
        this.headers = headers;
        this.body = body;
    }

    public int status() {
        return status;
    }

    public boolean isSuccess() {
        return status / 100 == 2;
    }

    /** Empty if absent. */
    public String header(String name) {
        return nullToEmpty(headers.get(name));
    }

    public Map<String, List<String>> headers() {
        return headers.toMultimap();
    }

    public InputStream body() {
        return new okio.Buffer().write(body).inputStream();
    }

    public String text() {
        return body.utf8();
    }

    /** This reply as a failure of the kind that its status says. */
    public CloudException failure(String message) {
        return failure(Kind.ofStatus(status), message);
    }

    public CloudException failure(Kind kind, String message) {
        return new CloudException(kind, message, CloudCalls.retryAfter(header("Retry-After")), status);
    }
}
