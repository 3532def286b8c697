package io.nodeaddr.controller.node;

import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.NodeChange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Remembers the metadata that one Node was given, to notice when admission or another controller undoes it. */
final class MetadataDrift {
    private final Repairs repairs = new Repairs();
    private Map<String, String> labels = Map.of();
    private boolean setProviderId;
    private boolean removedTaint;
    private boolean removedStartupTaint;

    void wrote(NodeChange change, Duration now) {
        Map<String, String> all = new HashMap<>(labels);
        all.putAll(change.labels());
        labels = Map.copyOf(all);
        setProviderId |= change.providerId().isPresent();
        removedTaint |= change.removesTaint();
        removedStartupTaint |= change.removesStartupTaint();
        repairs.made(now);
    }

    /** Has news once for each time that the change has to write something again. */
    Optional<News> notice(NodeChange change, Loop loop) {
        List<String> again = new ArrayList<>();
        if (removedTaint && change.removesTaint()) {
            again.add("the removal of the uninitialized taint");
        }
        if (removedStartupTaint && change.removesStartupTaint()) {
            again.add("the removal of the taint " + NodeState.STARTUP_TAINT);
        }
        if (setProviderId && change.providerId().isPresent()) {
            again.add("the providerID");
        }
        change.labels().forEach((key, value) -> {
            if (value.equals(labels.get(key))) {
                again.add("the label " + key + "=" + value);
            }
        });
        if (again.isEmpty()) {
            repairs.made(loop.now());
            return Optional.empty();
        }
        return repairs.need(change.removesAnyTaint() ? Repairs.PRESSING : Repairs.RELAXED, loop)
                ? Optional.of(new News.Undone(Patch.Part.METADATA, again))
                : Optional.empty();
    }

    Duration nextRepair() {
        return repairs.notBefore();
    }
}
