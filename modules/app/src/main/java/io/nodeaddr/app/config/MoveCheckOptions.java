package io.nodeaddr.app.config;

import com.google.common.collect.Maps;
import io.nodeaddr.core.Spelling;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.UserFacingException;
import io.nodeaddr.core.policy.move.MoveCheck;
import io.nodeaddr.core.policy.move.MoveChecks;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;

/** The flag that drops checks of a move. */
public final class MoveCheckOptions {
    @Option(
            names = "--skip-move-checks",
            paramLabel = "CHECK",
            split = ",",
            description = "Make moves without these checks: in-service, certificate, load-balancers or routes.")
    List<String> skipped = new ArrayList<>();

    public MoveChecks checks(boolean probes, boolean approvesCertificates) {
        return new MoveChecks(
                probes,
                skipped.stream()
                        .map(String::strip)
                        .filter(name -> !name.isEmpty())
                        .map(MoveCheckOptions::check)
                        .collect(Collectors.toSet()),
                approvesCertificates);
    }

    private static MoveCheck check(String name) {
        if (name.equals(MoveCheck.KUBELET.toString())) {
            throw new UserFacingException(
                    "--skip-move-checks cannot skip kubelet. To move Nodes whose kubelets nodeaddr cannot reach, use --probe=false.");
        }
        Map<String, MoveCheck> skippable =
                Maps.uniqueIndex(EnumSet.complementOf(EnumSet.of(MoveCheck.KUBELET)), MoveCheck::toString);
        MoveCheck check = skippable.get(name);
        if (check == null) {
            throw new UserFacingException("--skip-move-checks cannot be %s. Use a comma list of: %s.%s"
                    .formatted(
                            Text.quote(name),
                            Text.list(skippable.keySet()),
                            Spelling.suggestion(name, skippable.keySet())));
        }
        return check;
    }
}
