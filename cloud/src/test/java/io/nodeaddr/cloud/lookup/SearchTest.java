package io.nodeaddr.cloud.lookup;

import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

class SearchTest {
    @Test
    void aSearchAnswersOnceForEachNodeWhateverItsStepsDo() {
        NodeIdentity answered = new NodeIdentity("answered", "", "");
        NodeIdentity crashed = new NodeIdentity("crashed", "", "");
        NodeIdentity forgotten = new NodeIdentity("forgotten", "", "");
        Map<NodeIdentity, Lookup> answers = new ConcurrentHashMap<>();

        Search.run(
                Set.of(answered, crashed, forgotten),
                answers::put,
                2,
                search -> search.fork(
                        List.of(),
                        () -> search.fork(List.of(answered, crashed), () -> {
                            search.answer(answered, new Lookup.Missing("gone"));
                            throw new IllegalStateException("password hunter2");
                        })));

        assertThat(answers.get(answered)).isEqualTo(new Lookup.Missing("gone"));
        assertThat(List.of(answers.get(crashed), answers.get(forgotten))).hasOnlyElementsOfType(Lookup.Unknown.class);
        assertThat(answers.toString()).contains("IllegalStateException").doesNotContain("hunter2");
    }
}
