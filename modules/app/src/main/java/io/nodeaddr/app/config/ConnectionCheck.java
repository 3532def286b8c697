package io.nodeaddr.app.config;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.core.Spelling;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.config.Networking;
import io.nodeaddr.core.model.Network;
import io.nodeaddr.core.model.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What {@code config check --connect} tries. */
final class ConnectionCheck {
    private static final int MOST_NETWORKS_NAMED = 100;

    private ConnectionCheck() {}

    /** Stops at a failed login, so that a wrong password is tried once. */
    static List<Result> run(Configuration configuration) {
        List<Result> results = new ArrayList<>();
        try (Cloud cloud = configuration.connect(CloudCalls.unobserved())) {
            try {
                results.add(new Result("login", true, true, cloud.logIn()));
            } catch (CloudException e) {
                return List.of(new Result("login", false, true, e.getMessage()));
            }
            cloud.warnings().forEach(warning -> results.add(new Result("settings", false, false, warning)));
            cloud.checkPermissions()
                    .forEach(each -> results.add(new Result(
                            "permission " + each.name(),
                            each.problem().isEmpty(),
                            each.required(),
                            each.problem().orElse(""))));
            results.addAll(networkNames(cloud, configuration.policy().settings()));
        }
        return results;
    }

    private static List<Result> networkNames(Cloud cloud, Networking settings) {
        List<Setting<String>> names = Stream.concat(
                        settings.internalNetworks().stream(), settings.publicNetworks().stream())
                .toList();
        if (names.isEmpty()) {
            return List.of();
        }
        try {
            List<Network> networks = cloud.networks();
            return names.stream().map(name -> check(name, networks)).toList();
        } catch (CloudException e) {
            return List.of(new Result("network names", false, true, e.getMessage()));
        }
    }

    private static Result check(Setting<String> name, List<Network> networks) {
        String title = "network " + Text.quote(name.value());
        if (networks.stream().anyMatch(network -> network.isCalled(name.value()))) {
            return new Result(title, true, true, "");
        }
        List<String> titles =
                networks.stream().map(Network::title).distinct().sorted().toList();
        String existing = String.join(", ", titles.subList(0, Math.min(titles.size(), MOST_NETWORKS_NAMED)))
                + (titles.size() > MOST_NETWORKS_NAMED ? " and more" : "");
        List<String> all =
                networks.stream().flatMap(network -> network.names().stream()).toList();
        return new Result(
                title,
                false,
                true,
                "%s: no network is called that.%s These exist: %s."
                        .formatted(
                                name.origin(),
                                Spelling.suggestion(name.value(), all),
                                titles.isEmpty() ? "none" : existing));
    }

    /** The outcome of one trial. One that is not required cannot make the settings unusable. */
    record Result(String name, boolean ok, boolean required, String detail) {}
}
