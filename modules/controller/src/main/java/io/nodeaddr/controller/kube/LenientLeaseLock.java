package io.nodeaddr.controller.kube;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpec;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaderElectionRecord;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;

/** Treats missing fields as zero, as client-go does, since an operator may create an empty Lease in advance. */
final class LenientLeaseLock extends LeaseLock {
    private static final ZonedDateTime NEVER = Instant.EPOCH.atZone(ZoneOffset.UTC);

    LenientLeaseLock(LeaseName name, String identity) {
        super("kube-system", name.text(), identity);
    }

    @Override
    protected LeaderElectionRecord toRecord(Lease lease) {
        LeaseSpec spec = requireNonNullElse(lease.getSpec(), new LeaseSpec());
        return new LeaderElectionRecord(
                spec.getHolderIdentity(),
                Duration.ofSeconds(requireNonNullElse(spec.getLeaseDurationSeconds(), 0)),
                requireNonNullElse(spec.getAcquireTime(), NEVER),
                requireNonNullElse(spec.getRenewTime(), NEVER),
                requireNonNullElse(spec.getLeaseTransitions(), 0));
    }
}
