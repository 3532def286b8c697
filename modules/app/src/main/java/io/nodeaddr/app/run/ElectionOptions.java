package io.nodeaddr.app.run;

import io.nodeaddr.app.config.PositiveDuration;
import io.nodeaddr.controller.kube.Leadership.Timings;
import io.nodeaddr.controller.kube.LeaseName;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.UserFacingException;
import java.time.Duration;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The flags of leader election, and their checks. */
final class ElectionOptions {
    /** fabric8 lengthens a retry period by up to this factor. */
    private static final double RETRY_JITTER = 1.2;

    /** The value of a pasted {@code --leader-elect-resource-name}. */
    String ccmLease = "";

    @Option(
            names = "--leader-elect",
            defaultValue = "true",
            fallbackValue = "true",
            description = "Write only while holding the Lease. Default: true.")
    boolean leaderElect;

    @Option(
            names = "--leader-elect-lease-duration",
            paramLabel = "DURATION",
            converter = PositiveDuration.class,
            description = "Take over from a leader that is silent for this long. Default: 15s.")
    Duration lease = Duration.ofSeconds(15);

    @Option(
            names = "--leader-elect-renew-deadline",
            paramLabel = "DURATION",
            converter = PositiveDuration.class,
            description = "Exit after failing to renew the Lease for this long. Default: 10s.")
    Duration renewDeadline = Duration.ofSeconds(10);

    @Option(
            names = "--leader-elect-retry-period",
            paramLabel = "DURATION",
            converter = PositiveDuration.class,
            description = "Wait this long between attempts. Default: 2s.")
    Duration retry = Duration.ofSeconds(2);

    @Option(
            names = "--lease-name",
            paramLabel = "NAME",
            description =
                    "Use this Lease in kube-system. Each --node-selector needs its own. Default: ${DEFAULT-VALUE}.")
    String name = LeaseName.DEFAULT.text();

    LeaseName leaseName() {
        LeaseName checked = new LeaseName(name);
        if (name.equals(ccmLease) && !checked.equals(LeaseName.DEFAULT)) {
            throw new UserFacingException(
                    "--lease-name is %s, the cloud-controller-manager's own --leader-elect-resource-name. Choose another, such as nodeaddr-east."
                            .formatted(Text.quote(name)));
        }
        return checked;
    }

    /** Empty if this process acts without a Lease. */
    Optional<Timings> timings(boolean dryRun) {
        if (!leaderElect || dryRun) {
            return Optional.empty();
        }
        if (lease.compareTo(renewDeadline) <= 0
                || lease.toSeconds() == 0
                || renewDeadline.toMillis() <= RETRY_JITTER * retry.toMillis()) {
            throw new UserFacingException(
                    "the --leader-elect timings do not fit together. The lease duration must be 1s or more and exceed the renew deadline, and that must exceed 1.2 retry periods.");
        }
        return Optional.of(new Timings(lease, renewDeadline, retry));
    }
}
