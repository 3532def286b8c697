package io.nodeaddr.controller;

import io.nodeaddr.controller.node.Dialler;
import io.nodeaddr.core.cert.ServingCertPolicy;
import io.nodeaddr.core.policy.NodeChange;
import io.nodeaddr.core.policy.move.MoveChecks;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What stays fixed while the controller runs.
 *
 * @param ownsProviderId whether a providerID is this cloud's
 * @param movesPerMinute also the burst; 0 allows none
 * @param servingCerts present if serving certificates are to be approved
 * @param seesAllNodes false if the cluster's watch has a selector, so that an unknown Node may be another controller's
 * @param ignoreLabels the cloud's own labels that leave a Node alone
 */
public record Options(
        Predicate<String> ownsProviderId,
        Duration sweepPeriod,
        int movesPerMinute,
        boolean dryRun,
        Optional<ServingCertPolicy> servingCerts,
        NodeChange.Mode mode,
        MoveChecks moveChecks,
        Dialler dialler,
        boolean seesAllNodes,
        Map<String, String> ignoreLabels) {}
