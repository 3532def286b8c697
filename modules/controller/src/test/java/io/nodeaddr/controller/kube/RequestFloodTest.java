package io.nodeaddr.controller.kube;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.fabric8.kubernetes.api.model.certificates.v1.CertificateSigningRequest;
import io.fabric8.kubernetes.api.model.certificates.v1.CertificateSigningRequestStatusBuilder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class RequestFloodTest {
    private static final CertificateSigningRequest SOUND = new Csr().build();

    @Test
    void aFloodCostsItsSenderTheOldestRequestsAndCostsNobodyElse() {
        List<String> dropped = new ArrayList<>();
        CsrStore store = new CsrStore(30_000, dropped::add, approval -> {});
        put(store, request("honest", 1, Csr.REQUESTER));

        IntStream.iterate(1000, n -> n > 1, n -> n - 1)
                .forEach(n -> put(store, request("r" + n, n, "system:node:other")));

        assertThat(store.keySet())
                .startsWith("honest")
                .endsWith("r999", "r1000")
                .hasSizeBetween(10, 30);
        assertThat(dropped)
                .hasSize(1000 - store.size())
                .doesNotContainAnyElementsOf(store.keySet().toList());
    }

    @Test
    void manySendersCannotFillMoreThanOne() {
        CsrStore store = new CsrStore(30_000, name -> {}, approval -> {});

        IntStream.range(0, 1000).forEach(n -> put(store, request("r" + n, n, "user-" + n)));

        assertThat(store.size()).isBetween(10, 30);
    }

    @Test
    void aRequestThatIsDecidedOrDeletedGivesItsRoomBack() {
        List<String> dropped = new ArrayList<>();
        CsrStore store = new CsrStore(30_000, dropped::add, approval -> {});

        for (int n = 0; n < 50; n++) {
            put(store, request("deleted", n, Csr.REQUESTER));
            store.remove("deleted");
            put(store, request("r" + n, n, Csr.REQUESTER));
            put(
                    store,
                    request("r" + n, n + 1, Csr.REQUESTER)
                            .edit()
                            .withNewStatus()
                            .withCertificate("AA==")
                            .endStatus()
                            .build());
        }

        assertThat(store.size()).isZero();
        assertThat(dropped).isEmpty();
    }

    @Test
    void anApprovedRequestIsToldAndNotKept() {
        List<Approval> approvals = new ArrayList<>();
        CsrStore store = new CsrStore(30_000, name -> {}, approvals::add);
        Instant made = Instant.parse("2026-01-05T10:00:01Z");

        for (String verdicts : List.of("", "Approved", "Denied", "Approved Failed")) {
            CertificateSigningRequest request = request("r" + verdicts, 1, Csr.REQUESTER);
            request.getMetadata().setCreationTimestamp(made.toString());
            var status = new CertificateSigningRequestStatusBuilder();
            Splitter.on(' ')
                    .split(verdicts)
                    .forEach(type -> status.addNewCondition().withType(type).endCondition());
            request.setStatus(status.build());
            put(store, request);
        }

        assertThat(approvals).containsExactly(new Approval("rApproved", Csr.REQUESTER, made));
        assertThat(store.values().map(each -> each.pending().orElseThrow().created()))
                .containsExactly(made);
    }

    @Test
    void theWatchAndExplainKeepOnlyTheNewestOfManyLargeRequests() throws InterruptedException {
        try (StubApi server = new StubApi();
                KubeApi api = server.connect()) {
            server.answer = call -> call.line().contains("watch=true") ? StubApi.Reply.NONE : largePage(call.line());
            Seen<RequestView> seen = new Seen<>(RequestView::name);

            List<RequestView> explained = new KubeReader(api).listPendingRequests("n1");
            new KubeCluster(api, () -> true, NodeSelector.ALL).watchRequests(seen, approval -> {});

            assertThat(seen.listed.await(1, TimeUnit.MINUTES)).isTrue();
            assertThat(seen.names).hasSizeBetween(50, 70).endsWith("r98", "r99");
            assertThat(explained).extracting(RequestView::name).isEqualTo(seen.names);
        }
    }

    /** One of ten pages of sound requests with the largest annotation that Kubernetes allows. */
    private static StubApi.Reply largePage(String line) {
        int first = line.contains("continue=") ? Integer.parseInt(line.replaceAll(".*continue=", "")) : 0;
        var items = IntStream.range(first, first + 10)
                .mapToObj(n -> request("r" + n, n, Csr.REQUESTER)
                        .edit()
                        .editMetadata()
                        .addToAnnotations("a", "x".repeat(256_000))
                        .endMetadata()
                        .build())
                .toList();
        var metadata = Map.of("resourceVersion", "100", "continue", first == 90 ? "" : String.valueOf(first + 10));
        return new StubApi.Reply(
                200, JsonMapper.shared().writeValueAsString(Map.of("metadata", metadata, "items", items)));
    }

    private static void put(CsrStore store, CertificateSigningRequest request) {
        store.put(request.getMetadata().getName(), new SlimCsr(request));
    }

    private static CertificateSigningRequest request(String name, int version, String requester) {
        return SOUND.edit()
                .editMetadata()
                .withName(name)
                .withResourceVersion(String.valueOf(version))
                .endMetadata()
                .editSpec()
                .withUsername(requester)
                .endSpec()
                .build();
    }
}
