package io.nodeaddr.core.policy;

import io.nodeaddr.core.config.Networking;
import io.nodeaddr.core.model.CloudTraits;
import io.nodeaddr.core.model.GuestReport;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.Decision.Hold;
import io.nodeaddr.core.policy.Decision.Publish;
import io.nodeaddr.core.policy.move.Move;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The rules of docs/rules.md as one pure function. It uses no client, clock or logger, and knows no cloud by name.
 *
 * @param cloudSelectors what the cloud's own keys select
 * @param nodeLabels for each new Node, beside the cloud's
 */
public record AddressPolicy(
        Networking settings, Selectors cloudSelectors, CloudTraits traits, Map<String, String> nodeLabels) {
    /** For a source of addresses that has no keys or traits of its own. */
    public AddressPolicy(Networking settings) {
        this(settings, Selectors.DEFAULT, CloudTraits.DEFAULT, Map.of());
    }

    public Decision decide(NodeState node, Lookup lookup, Neighbours neighbours) {
        Optional<Hold> notFound = LookupHolds.of(node, lookup, neighbours);
        if (notFound.isPresent()) {
            return notFound.get();
        }
        Instance instance = ((Lookup.Found) lookup).instance().withLabels(nodeLabels);
        Optional<String> silence = instance.guestReport().flatMap(GuestReport::silence);
        if (silence.isPresent()) {
            return Messages.guestIsSilent(instance, silence.get()).on(instance, List.of());
        }

        Candidates candidates = Candidates.of(node, instance, settings, cloudSelectors);
        Ranking ranking = Ranking.of(candidates);
        Function<IpFamily, Selection> selections = Selection.byFamily(candidates, ranking);
        Ownership ownership = new Ownership(candidates, traits, neighbours);
        Declaration declaration = new DeclarationReader(candidates, ranking, selections, ownership).read();
        InternalIps internal =
                InternalIps.choose(new Eligibility(candidates, selections, declaration, Optional.empty()), ranking);
        List<Verdict> verdicts =
                new AddressList(settings).withoutRepeats(internal.verdicts(), ExternalIps.judge(internal));

        Optional<Hold> hold = new Holds(candidates, internal, verdicts).first();
        Moves moves = new Moves(node, instance, verdicts, candidates.wanted(), traits);
        Optional<Hold> gap = AddressGap.in(instance, node, verdicts);
        if (gap.isPresent() && (hold.isPresent() || !moves.isChosenByAnnotation())) {
            return gap.get().on(instance, verdicts);
        }
        if (hold.isPresent()) {
            return hold.get().on(instance, verdicts).losing(LostAddresses.of(node, instance, verdicts, neighbours));
        }
        return publish(node, instance, verdicts, moves, new Warnings(candidates, internal), neighbours);
    }

    private Publish publish(
            NodeState node,
            Instance instance,
            List<Verdict> verdicts,
            Moves moves,
            Warnings warnings,
            Neighbours neighbours) {
        List<Move> all = moves.all();
        boolean paced = moves.arePaced(all);
        return new Publish(
                instance,
                new AddressList(settings).of(node, instance, verdicts),
                verdicts,
                all,
                paced,
                all.isEmpty() && !paced ? LostAddresses.NONE : LostAddresses.of(node, instance, verdicts, neighbours),
                warnings.conflict(),
                warnings.fallback(),
                warnings.nodeIpsUnknownToCcm(traits));
    }

    public AddressPolicy withNodeLabels(Map<String, String> labels) {
        return new AddressPolicy(settings, cloudSelectors, traits, labels);
    }
}
