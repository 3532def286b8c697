package io.nodeaddr.controller.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.nodeaddr.controller.kube.ClusterException.Kind;
import io.nodeaddr.controller.kube.StubApi.Reply;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import okhttp3.MediaType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

class RefusalsTest {
    private final StubApi server = new StubApi();
    private final KubeApi api = server.connect();

    @AfterEach
    void stop() {
        api.close();
        server.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            403 | admission webhook "p.test" denied the request: nodes cannot be changed during the freeze
            403 | admission webhook "p.test" denied the request: nodes "n1" is forbidden: User "u" cannot patch resource "nodes" in API group ""
            401 | admission webhook "p.test" denied the request: no ticket
            404 | admission webhook "p.test" denied the request: no such rack
            409 | admission webhook "p.test" denied the request: the rack is taken
            403 | nodes "n1" is forbidden: ValidatingAdmissionPolicy 'p' with binding 'b' denied request: this is not permitted
            403 | nodes "n1" is forbidden: node "n2" cannot modify labels
            403 | users "bob" is forbidden: User "u" cannot impersonate resource "users" in API group "" at the cluster scope
            """)
    void aRefusalThatTheRoleCannotFixIsQuoted(int status, String message) {
        ClusterException refusal = refusal(status(status, message));

        assertThat(refusal.kind()).isEqualTo(Kind.REFUSED);
        assertThat(refusal).hasMessageEndingWith(message).hasMessageNotContaining("its role");
    }

    @Test
    void aWebhookThatQuotesALargeNodeIsStillKnownAsAWebhook() {
        String denial = "admission webhook \"p.test\" denied the request: ";

        ClusterException refusal = refusal(status(404, denial + "x".repeat(200_000)));

        assertThat(refusal.kind()).isEqualTo(Kind.REFUSED);
        assertThat(refusal).hasMessageContaining(denial).hasMessageEndingWith("xxx...");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            nodes "n1" is forbidden: User "a:b" cannot patch resource "nodes" in API group "" at the cluster scope | The account is "a:b".
            nodes is forbidden: User "u" cannot list resource "nodes" in API group "" at the cluster scope: RBAC: role "r" not found | role "r" not found
            csr.k8s.io "c" is forbidden: user not permitted to approve requests with signerName "s" | verbs: [patch]}.
            """)
    void aMissingRightNamesTheRule(String message, String end) {
        assertThat(refusal(status(403, message)))
                .hasMessageContaining("Add this to its role")
                .hasMessageEndingWith(end);
    }

    @ParameterizedTest
    @CsvSource({"20, 20", "86400, 30", "-5, 0", "soon, 0", "99999999999999999999, 0"})
    void aWriteIsSentOnceAndTellsTheRetryAfter(String header, int seconds) {
        assertThat(refusal(Reply.busy(header)).retryAfter()).isEqualTo(Duration.ofSeconds(seconds));
        assertThat(server.calls).hasSize(1);
    }

    @Test
    void aReadAsksForTheSamePageAgainAfterEachRetryAfter() {
        List<Reply> replies = List.of(
                new Reply(200, "{\"items\": null, \"metadata\": {\"continue\": \"a+b\"}}"),
                Reply.busy("1"),
                new Reply(503, "{}", Map.of("Retry-After", "1")),
                StubApi.EMPTY_LIST);
        server.answer = call -> replies.get(server.calls.size() - 1);

        assertThat(new KubeReader(api).listNodes("")).isEmpty();
        assertThat(server.calls.subList(1, 4)).allMatch(call -> call.line().endsWith("&continue=a%2Bb"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            503 | {}
            200 | {}
            200 | <html>
            200 | {"metadata": {}, "items": [
            """)
    void anyOtherFailedReadIsAnErrorAtOnce(int status, String body) {
        server.answer = call -> new Reply(status, body);

        assertThatThrownBy(() -> new KubeReader(api).listNodes("")).isInstanceOf(ClusterException.class);
        assertThat(server.calls).hasSize(1);
    }

    /** Without the pause, the informer would list again after a second, and the Secret would be read after that. */
    @Test
    void aRefusedWatchIsNotTriedAgainBeforeItsRetryAfter() throws InterruptedException {
        CountDownLatch refused = new CountDownLatch(1);
        server.answer = call -> {
            if (call.line().contains("watch=true")) {
                refused.countDown();
                return Reply.busy("30");
            }
            return server.calls.size() == 3 ? Reply.busy("3") : StubApi.EMPTY_LIST;
        };
        KubeCluster cluster = new KubeCluster(api, () -> true, NodeSelector.ALL);

        cluster.watchNodes(new Seen<>(NodeView::name));
        assertThat(refused.await(1, TimeUnit.MINUTES)).isTrue();
        new KubeReader(api).secret("n", "s");

        assertThat(server.calls)
                .map(call -> call.line().replaceAll("GET /api/v1/|\\?.*", ""))
                .containsExactly("nodes", "nodes", "namespaces/n/secrets/s", "namespaces/n/secrets/s");
        assertThat(cluster.isWatchingNodes()).isFalse();
    }

    @Test
    void aWriteThatGetsNoAnswerEndsAndSaysSo() {
        ClusterException failure = refusal(Reply.NONE);

        assertThat(failure.kind()).isEqualTo(ClusterException.Kind.UNAVAILABLE);
        assertThat(failure).hasMessageContaining("cannot be reached (no answer in time)");
        assertThat(server.calls).hasSize(1);
    }

    private ClusterException refusal(Reply reply) {
        server.answer = call -> reply;
        return catchThrowableOfType(
                ClusterException.class,
                () -> api.send(RbacRule.PATCH_NODES, "PATCH", "/n1", MediaType.get("application/json"), new byte[0]));
    }

    private static Reply status(int code, String message) {
        return new Reply(code, JsonMapper.shared().writeValueAsString(Map.of("message", message)));
    }
}
