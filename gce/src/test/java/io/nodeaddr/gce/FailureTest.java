package io.nodeaddr.gce;

import static io.nodeaddr.testkit.Clouds.find;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.gce.GceResources;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FailureTest extends AgainstFakeGce {
    private final NodeIdentity node = byId(fake.add(Machine.worker(0)));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            403 | rateLimitExceeded       | Quota exceeded                     | THROTTLED    | raise the project's rate quota
            403 | userRateLimitExceeded   | Slow down                          | THROTTLED    | raise the project's rate quota
            403 | forbidden               | Required 'compute.instances.get'   | FORBIDDEN    | refused compute.instances.get in project acme-prod. Add it
            403 | insufficientPermissions | Insufficient scopes                | FORBIDDEN    | compute.readonly
            403 | accessNotConfigured     | API has not been used              | FORBIDDEN    | enable compute.googleapis.com
            403 | vpcServiceControls      | Prohibited by policy. Id: 4711     | FORBIDDEN    | HTTP 403: "Prohibited by policy".
            404 | notFound                | The resource 'projects/acme-prod'  | NOT_FOUND    | Check project-id
            404 | notFound                | The resource 'zones/a' is gone     | NOT_FOUND    | 'zones/a' is gone
            503 | backendError            | Internal error 4711                | SERVER_ERROR | failed with HTTP 503.
            """)
    void eachErrorNamesItsCause(int status, String reason, String words, Kind kind, String message) {
        failCompute(reply -> GceResources.error(status, reason, words));
        Cloud cloud = connect();

        assertThatThrownBy(cloud::logIn)
                .isInstanceOfSatisfying(
                        CloudException.class, e -> assertThat(e.kind()).isEqualTo(kind));
        assertThat(causeOf(find(cloud, node))).contains(message).doesNotContain("4711");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "null",
                "[]",
                "5",
                "{\"error\": null}",
                "{\"error\": \"no\"}",
                "{\"error\": {\"errors\": [null]}}",
                "{\"error\": {\"errors\": 1}}",
                "{\"error\": {"
            })
    void anErrorOfAnotherShapeIsNotComputeEngines(String body) {
        failCompute(reply -> Reply.of(404, "application/json", body));

        assertThat(causeOf(find(connect(), node))).contains("HTTP 404 from something other than Compute Engine");
    }

    @Test
    void aWrongProjectOrZoneFailsTheLogin() {
        assertThatThrownBy(connect("project-id = acme-prdo")::logIn).hasMessageContaining("has no project acme-prdo");
        assertThatThrownBy(connect("local-zone = europe-wets1-a")::logIn)
                .hasMessageContaining("'zone': 'europe-wets1-a'");
    }

    @Test
    void retryAfterIsHeeded() {
        failCompute(reply -> fake.throttled().withHeader("Retry-After", "60"));

        assertThat(causeOf(find(connect(), node))).contains("asked for a pause");
        assertThat(requestsTo("/compute/")).hasSize(1);
    }

    @Test
    void aReplyCutOffAtAnyDelimiterIsUnknown() {
        Cloud cloud = connect();
        String whole =
                "{\"items\":{\"zones/europe-west1-a\":{\"warning\":{\"code\":\"NO_RESULTS_ON_PAGE\"}}},\"nextPageToken\":\"1\"}";
        Pattern.compile("[{}:,]").matcher(whole).results().forEach(delimiter -> {
            failCompute(reply -> Reply.of(200, "application/json", whole.substring(0, delimiter.start())));
            assertThat(causeOf(find(cloud, byName("worker-0")))).contains("not what Compute Engine sends");
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"items\": []}",
                "{\"items\": {}}",
                "{\"items\": 5}",
                "{\"items\": {\"zones/a\": {\"instances\": 1}}}"
            })
    void aValueOfTheWrongTypeIsUnknown(String body) {
        failCompute(reply -> Reply.of(200, "application/json", body));

        assertThat(causeOf(find(connect(), byName("worker-0")))).contains("not what Compute Engine sends");
    }
}
