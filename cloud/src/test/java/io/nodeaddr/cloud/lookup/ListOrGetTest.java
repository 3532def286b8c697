package io.nodeaddr.cloud.lookup;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The algorithm alone, on a cloud whose instances are names. Ambiguous stands for found, as it needs no model. */
class ListOrGetTest {
    private static final int PAGE_SIZE = 10;

    private final Queue<String> calls = new ConcurrentLinkedQueue<>();
    private List<String> listed = names(100);
    private Runnable afterPage = () -> {};
    private Runnable beforeGet = () -> {};

    @ParameterizedTest
    @CsvSource({"12, 0, 12", "13, 2, 0"})
    void listsOnlyForManyNodesAndOnlyUntilEachIsFound(int nodes, int pages, int gets) {
        assertThat(find(nodes).values()).hasOnlyElementsOfType(Lookup.Ambiguous.class);
        assertCalls(pages, gets);
    }

    @Test
    void aNodeThatTheListLacksHasAGet() {
        listed = names(100).subList(1, 100);

        assertThat(find(20).values()).hasOnlyElementsOfType(Lookup.Ambiguous.class);
        assertCalls(6, 1); // it gives up after more than 40 unrelated instances for the one Node that is left
    }

    @ParameterizedTest
    @CsvSource({"SERVER_ERROR, 10, 0", "THROTTLED, 0, 10"})
    void aListThatFailsKeepsItsAnswersAndLeavesTheRestToGetsUnlessItWasThrottled(Kind kind, int gets, int unknown) {
        afterPage = () -> fail(kind);

        assertThat(find(20).values())
                .filteredOn(Lookup.Unknown.class::isInstance)
                .hasSize(unknown);
        assertCalls(1, gets);
    }

    @Test
    void anOutageMakesEveryNodeUnknownAfterAFewGets() {
        listed = List.of();
        beforeGet = () -> fail(Kind.SERVER_ERROR);

        assertThat(find(50).values()).hasOnlyElementsOfType(Lookup.Unknown.class);
        assertCalls(0, 5);
    }

    private Map<NodeIdentity, Lookup> find(int count) {
        Set<NodeIdentity> nodes = names(count).stream()
                .map(name -> new NodeIdentity(name, "", ""))
                .collect(Collectors.toSet());
        Map<NodeIdentity, Lookup> answers = new ConcurrentHashMap<>();
        Search.run(nodes, answers::put, 1, search -> ListOrGet.run(search, nodes, new Source(search)));
        assertThat(answers).containsOnlyKeys(nodes);
        return answers;
    }

    private void assertCalls(int pages, int gets) {
        assertThat(calls).filteredOn("page"::equals).hasSize(pages);
        assertThat(calls).filteredOn("get"::equals).hasSize(gets);
    }

    private static List<String> names(int count) {
        return IntStream.range(0, count).mapToObj(number -> "vm-" + number).toList();
    }

    private static void fail(Kind kind) {
        throw new CloudException(kind, "no.");
    }

    private final class Source implements InstanceSource<String> {
        private final Search search;

        Source(Search search) {
            this.search = search;
        }

        @Override
        public List<LookupKey> keysOf(NodeIdentity node) {
            return List.of(LookupKey.name(node.name()));
        }

        @Override
        public String idOf(String instance) {
            return instance;
        }

        @Override
        public void get(NodeIdentity node) {
            calls.add("get");
            beforeGet.run();
            answer(List.of(node), key -> List.of(key.value()));
        }

        @Override
        public boolean list(Listing<String> listing) {
            return Lists.partition(listed, PAGE_SIZE).stream().allMatch(page -> {
                calls.add("page");
                boolean wantsMore = listing.addPage(page, name -> List.of(LookupKey.name(name)), Optional::of);
                afterPage.run();
                return wantsMore;
            });
        }

        @Override
        public boolean isCertain(NodeIdentity node, String instance) {
            return true;
        }

        @Override
        public void answer(List<NodeIdentity> nodes, Instances<String> instances) {
            for (NodeIdentity node : nodes) {
                Candidates<String> named =
                        new Candidates<>(instances.with(LookupKey.name(node.name())), Lookup.Match.NAME);
                search.answer(node, named.missingOrAmbiguous(() -> "gone", name -> name));
            }
        }
    }
}
