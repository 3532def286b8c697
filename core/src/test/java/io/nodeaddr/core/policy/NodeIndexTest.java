package io.nodeaddr.core.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.core.Situations;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Networking;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.core.model.NodeState;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeIndexTest {
    /** It is called worker-1.cloud.example, and its providerID is fake:///vm-1. */
    private static final Instance GUESSED = Situations.instance("vm-1", List.of(), false, List.of());

    @ParameterizedTest(name = "{0} {1} {2}, {3}: {4}")
    @CsvSource(delimiter = '|', textBlock = """
            other                  | fake:///vm-1    | ''   | unanswered | claims
            other                  | fake://one/VM-1 | ''   | left alone | claims
            other                  | fake:///vm-2    | ''   | unanswered | no
            other                  | ''              | ''   | unanswered | no
            other                  | ''              | ''   | on it      | claims
            other                  | ''              | VM-1 | unanswered | may
            other                  | ''              | VM-1 | left alone | claims
            worker-1.cloud.example | ''              | ''   | unanswered | may
            worker-1.cloud.example | ''              | ''   | left alone | claims
            worker-1.cloud.example | fake:///vm-0    | ''   | missing    | claims
            worker-1.cloud.example | fake:///vm-2    | ''   | elsewhere  | no
            worker-1.site-c        | ''              | ''   | unanswered | may
            worker-1.site-c        | ''              | ''   | on it      | claims
            worker-1.site-c        | ''              | ''   | missing    | no
            worker-1.site-c        | ''              | ''   | left alone | no
            worker-1.site-c        | fake:///vm-2    | ''   | unanswered | no
            worker-1.site-c        | external-cloudstack | '' | unanswered | may
            other                  | external-cloudstack | '' | unanswered | no
            """)
    void anotherNodesClaimToAGuessedInstance(String name, String providerId, String uuid, String answer, String claim) {
        NodeIndex index = new NodeIndex();
        index.identify(new NodeIdentity("worker-1", "", ""));
        index.record("worker-1", new Lookup.Found(GUESSED, Lookup.Match.FIRST_LABEL));
        Neighbours.Claimants alone = index.claimantsOf(GUESSED, "worker-1");

        index.identify(new NodeIdentity(name, providerId, uuid));
        switch (answer) {
            case "unanswered" -> index.expect(name);
            case "on it" -> index.record(name, Situations.found(GUESSED));
            case "elsewhere" ->
                index.record(name, Situations.found(Situations.instance("vm-2", List.of(), false, List.of())));
            case "missing" -> index.record(name, new Lookup.Missing("there is none"));
            default -> {}
        }

        assertThat(index.claimantsOf(GUESSED, "worker-1"))
                .isEqualTo(new Neighbours.Claimants(
                        claim.equals("claims") ? List.of(name) : List.of(),
                        claim.equals("may") ? List.of(name) : List.of()));
        index.remove(name);
        assertThat(index.claimantsOf(GUESSED, "worker-1")).isEqualTo(alone);
    }

    @Test
    void theProviderIdThatAllNodesShareTiesNoneToAnother() {
        NodeIndex index = new NodeIndex();
        index.identify(new NodeIdentity("worker-1", NodeIdentity.SHARED_PROVIDER_ID, ""));
        index.identify(new NodeIdentity("worker-2", NodeIdentity.SHARED_PROVIDER_ID, ""));

        assertThat(index.lookAlikesOf("worker-1")).isEmpty();
    }

    @Test
    void aNodeWithTheSharedProviderIdGuessesLikeOneWithNone() {
        var guesser = new NodeIdentity("worker-1", NodeIdentity.SHARED_PROVIDER_ID, "");
        var guess = new Lookup.Found(GUESSED, Lookup.Match.FIRST_LABEL);
        NodeIndex index = new NodeIndex();
        index.identify(guesser);
        index.record("worker-1", guess);
        index.identify(new NodeIdentity("other", GUESSED.providerId(), ""));

        Decision decision = new AddressPolicy(Networking.read(ConfFile.empty(), Optional.empty()))
                .decide(new NodeState(guesser, List.of(), Map.of(), Map.of(), false, false), guess, index);

        assertThat(decision)
                .isInstanceOfSatisfying(
                        Decision.Hold.class, hold -> assertThat(hold.reason()).isEqualTo(HoldReason.INSTANCE_CLAIMED));
    }
}
