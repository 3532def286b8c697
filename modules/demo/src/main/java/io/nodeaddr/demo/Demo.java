package io.nodeaddr.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.nodeaddr.app.config.Configuration;
import io.nodeaddr.app.plan.Planner;
import io.nodeaddr.app.terminal.Terminal;
import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.controller.Controller;
import io.nodeaddr.controller.Metrics;
import io.nodeaddr.controller.Options;
import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.controller.loop.ThreadLoop;
import io.nodeaddr.core.UserFacingException;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.config.TextFile;
import io.nodeaddr.core.policy.AddressPolicy;
import io.nodeaddr.core.policy.NodeChange.Mode;
import io.nodeaddr.core.policy.move.Handshake;
import io.nodeaddr.core.policy.move.MoveChecks;
import io.nodeaddr.metal.hostsfile.HostsProvider;
import io.nodeaddr.testkit.FakeCloud;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Runs the controller and a real cloud module on a {@link Scenario}, once in each mode, until every Node is settled or held. */
final class Demo {
    private static final Duration POLL = Duration.ofMillis(20);
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private Demo() {}

    static void run(String provider, @Nullable Path file, Terminal terminal) {
        ConfFile settings = file == null
                ? ConfFile.parse("cloud.conf", Scenario.SETTINGS.getBytes(UTF_8))
                : ConfFile.parse(file.toString(), TextFile.read(file));
        if (provider.equals(HostsProvider.NAME)) {
            BareMetalHost.play(terminal, file == null ? ConfFile.empty() : settings);
            return;
        }
        try (Scenario scenario = Scenario.start(provider)) {
            Configuration configuration = configure(scenario.cloud(), settings);
            settings.warnings().forEach(warning -> terminal.note(warning.toString()));
            MemoryCluster cluster = new MemoryCluster(scenario.nodes());
            MemoryCluster besideCcm = new MemoryCluster(scenario.nodes());
            try (Cloud cloud = configuration.connect(CloudCalls.unobserved())) {
                List<Planner.Finding> why =
                        new Planner(configuration, cloud, scenario.nodes(), terminal).examine(scenario.nodes());
                control(cluster, cloud, configuration, Mode.WHOLE_NODE);
                control(besideCcm, cloud, configuration, Mode.ADDRESSES_ONLY);
                terminal.progress("");
                new DemoReport(terminal, cluster).print(scenario, settings, why);
                new CcmPass(terminal, besideCcm).play(why);
                terminal.line("");
                BareMetalHost.play(terminal, ConfFile.empty());
                terminal.line("");
                terminal.line("On a real cluster, start with nodeaddr doctor.");
            }
        }
    }

    /** Only [Networking] comes from the settings. The cloud's keys are the embedded cloud's own. */
    private static Configuration configure(FakeCloud cloud, ConfFile settings) {
        Configuration embedded = Configuration.read(
                cloud.provider(),
                Optional.of(ConfFile.open("the embedded cloud", cloud.conf().getBytes(UTF_8))),
                new Environment(cloud.environment()));
        AddressPolicy policy = embedded.cloud().policy(settings);
        return new Configuration(embedded.provider(), settings, embedded.environment(), embedded.cloud(), policy, "");
    }

    private static void control(MemoryCluster cluster, Cloud cloud, Configuration configuration, Mode mode) {
        MeterRegistry registry = new SimpleMeterRegistry();
        Options options = new Options(
                configuration.provider()::owns,
                Duration.ofHours(1),
                10,
                false,
                Optional.empty(),
                mode,
                // The embedded cluster has no kubelets, and its addresses may be real hosts' on this network.
                new MoveChecks(false, Set.of(), false),
                (address, port) -> Handshake.withoutCertificate(Handshake.Connection.UNREACHABLE),
                true,
                configuration.provider().ignoreLabels());
        try (ThreadLoop loop = new ThreadLoop()) {
            Controller controller =
                    new Controller(loop, cluster, cloud, configuration.policy(), options, new Metrics(registry));
            controller.start();
            CompletableFuture<Boolean> settled = new CompletableFuture<>();
            completeWhen(loop, () -> count(registry, "settled") + count(registry, "held") == cluster.size(), settled);
            if (!settled.completeOnTimeout(false, PATIENCE.toSeconds(), TimeUnit.SECONDS)
                    .join()) {
                throw new UserFacingException("the demo did not settle within a minute. Please report this as a bug.");
            }
        }
    }

    private static int count(MeterRegistry registry, String state) {
        return (int) registry.get("nodeaddr.nodes").tag("state", state).gauge().value();
    }

    private static void completeWhen(Loop loop, BooleanSupplier condition, CompletableFuture<Boolean> done) {
        loop.after(POLL, () -> {
            if (condition.getAsBoolean()) {
                done.complete(true);
            } else {
                completeWhen(loop, condition, done);
            }
        });
    }
}
