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
    KubeApi api(Launch launch) {
        return launch.cluster().get();
    }

    /** The holder is named as in a CCM. {@link Leading} closes it. */
    @Bean(destroyMethod = "")
    @Nullable
    Leadership lease(Launch launch, KubeApi api) {
        return launch.election()
                .map(timings ->
                        new Leadership(api, launch.lease(), launch.hostName() + "_" + UUID.randomUUID(), timings))
                .orElse(null);
    }

    @Bean
    KubeCluster kubeCluster(Launch launch, KubeApi api, Optional<Leadership> lease) {
        return new KubeCluster(api, () -> lease.map(Leadership::mayWrite).orElse(true), launch.selector());
    }

    @Bean
    Metrics metrics(MeterRegistry registry, FirstLogin login) {
        Metrics metrics = new Metrics(registry);
        login.reportTo(metrics);
        return metrics;
    }

    @Bean
    Controller controller(Launch launch, ThreadLoop loop, KubeCluster cluster, FirstLogin login, Metrics metrics) {
        return new Controller(loop, cluster, login.cloud(), launch.settings().policy(), launch.options(), metrics);
    }

    @Bean
    Leading leading(Controller controller, KubeCluster cluster, ThreadLoop loop, Optional<Leadership> lease) {
        return new Leading(controller, cluster, loop, lease);
    }

    /** A standby has files of its own, so it records the Event too, without the Lease. */
    @Bean
    ReloadReporter reloadReporter(Launch launch, KubeApi api, ThreadLoop loop, MeterRegistry registry) {
        Consumer<Event> events =
                launch.options().dryRun() ? event -> {} : new KubeCluster(api, () -> true, NodeSelector.ALL)::record;
        return new ReloadReporter(loop, launch.hostName(), events, registry);
    }

    @Bean(initMethod = "start")
    Reloader reloader(
            Launch launch, ThreadLoop loop, FirstLogin login, Controller controller, ReloadReporter reporter) {
        return new Reloader(
                loop,
                launch.source(),
                new Reloader.Connected(launch.settings(), login.cloud()),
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
    HealthIndicator cluster(Leading leading) {
        return () -> upIf(leading.isReady());
    }

    @Bean
    MeterBinder buildInfo(Launch launch) {
        return registry -> Gauge.builder("nodeaddr.build.info", () -> 1)
                .description("The version that runs")
                .tag("version", launch.version())
                .register(registry);
    }

    private static Health upIf(boolean condition) {
        return (condition ? Health.up() : Health.down()).build();
    }
}
