package io.nodeaddr.app.run;

import com.sun.net.httpserver.HttpServer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.nodeaddr.controller.Controller;
import io.nodeaddr.controller.Metrics;
import io.nodeaddr.controller.kube.Event;
import io.nodeaddr.controller.kube.KubeApi;
import io.nodeaddr.controller.kube.KubeCluster;
import io.nodeaddr.controller.kube.Leadership;
import io.nodeaddr.controller.kube.NodeSelector;
import io.nodeaddr.controller.loop.ThreadLoop;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.health.actuate.endpoint.HealthEndpoint;
import org.springframework.boot.health.autoconfigure.actuate.endpoint.HealthEndpointAutoConfiguration;
import org.springframework.boot.health.autoconfigure.registry.HealthContributorRegistryAutoConfiguration;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.micrometer.metrics.autoconfigure.MetricsAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.export.prometheus.PrometheusMetricsExportAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.jvm.JvmMetricsAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.system.SystemMetricsAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The parts of {@code run}. {@link Daemon} adds the three that exist before Spring does. */
@Configuration(proxyBeanMethods = false)
@ImportAutoConfiguration({
    HealthContributorRegistryAutoConfiguration.class,
    HealthEndpointAutoConfiguration.class,
    MetricsAutoConfiguration.class,
    JvmMetricsAutoConfiguration.class,
    SystemMetricsAutoConfiguration.class,
    PrometheusMetricsExportAutoConfiguration.class
})
final class DaemonBeans {
    @Bean
    ThreadLoop loop() {
        return new ThreadLoop();
    }

    /** Its connections end with the process. Closing one that has stalled could hold up the exit. */
    @Bean(destroyMethod = "")
    KubeApi api(RunOptions run) {
        return run.cluster().get();
    }

    /** The holder is named as in a CCM. {@link LeaderRunner} closes it. */
    @Bean(destroyMethod = "")
    @Nullable
    Leadership lease(RunOptions run, KubeApi api) {
        return run.election()
                .map(timings -> new Leadership(api, run.lease(), run.hostName() + "_" + UUID.randomUUID(), timings))
                .orElse(null);
    }

    @Bean
    KubeCluster kubeCluster(RunOptions run, KubeApi api, Optional<Leadership> lease) {
        return new KubeCluster(api, () -> lease.map(Leadership::mayWrite).orElse(true), run.selector());
    }

    @Bean
    Metrics metrics(MeterRegistry registry, FirstLogin login) {
        Metrics metrics = new Metrics(registry);
        login.reportTo(metrics);
        return metrics;
    }

    @Bean
    Controller controller(RunOptions run, ThreadLoop loop, KubeCluster cluster, FirstLogin login, Metrics metrics) {
        return new Controller(loop, cluster, login.cloud(), run.settings().policy(), run.controller(), metrics);
    }

    @Bean
    LeaderRunner leaderRunner(Controller controller, KubeCluster cluster, ThreadLoop loop, Optional<Leadership> lease) {
        return new LeaderRunner(controller, cluster, loop, lease);
    }

    /** A standby has files of its own, so it records the Event too, without the Lease. */
    @Bean
    ReloadReporter reloadReporter(RunOptions run, KubeApi api, ThreadLoop loop, MeterRegistry registry) {
        Consumer<Event> events =
                run.controller().dryRun() ? event -> {} : new KubeCluster(api, () -> true, NodeSelector.ALL)::record;
        return new ReloadReporter(loop, run.hostName(), events, registry);
    }

    @Bean(initMethod = "start")
    Reloader reloader(
            RunOptions run, ThreadLoop loop, FirstLogin login, Controller controller, ReloadReporter reporter) {
        return new Reloader(
                loop,
                run.source(),
                new Reloader.Connected(run.settings(), login.cloud()),
                login.calls(),
                controller::reconfigure,
                reporter);
    }

    @Bean
    StatusRoutes statusRoutes(HttpServer server, HealthEndpoint health, PrometheusMeterRegistry registry) {
        return new StatusRoutes(server, health, registry);
    }

    /** Neither indicator asks the cloud, since a restart would not fix it. */
    @Bean
    HealthIndicator turning(ThreadLoop loop) {
        return () -> upIf(loop.isTurning());
    }

    @Bean
    HealthIndicator cluster(LeaderRunner runner) {
        return () -> upIf(runner.isReady());
    }

    @Bean
    MeterBinder buildInfo(RunOptions run) {
        return registry -> Gauge.builder("nodeaddr.build.info", () -> 1)
                .description("The version that runs")
                .tag("version", run.version())
                .register(registry);
    }

    private static Health upIf(boolean condition) {
        return (condition ? Health.up() : Health.down()).build();
    }
}
