package io.nodeaddr.app.run;

import com.google.common.base.Throwables;
import com.sun.net.httpserver.HttpServer;
import io.nodeaddr.core.UserFacingException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.aot.AotDetector;
import org.springframework.boot.Banner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.SpringProperties;
import org.springframework.core.env.AbstractEnvironment;
import org.springframework.core.env.MapPropertySource;

/** The {@code run} process. It starts the Spring application of {@link DaemonBeans}, and gives the exit code. */
public final class Daemon {
    private static final Logger log = LoggerFactory.getLogger(Daemon.class);
    private static final int STOPPED = 0;
    private static final int LEASE_LOST = 1;
    private static final Map<String, Object> PROPERTIES = Map.of(
            "management.endpoint.health.group.liveness.include", "turning",
            "management.endpoint.health.group.readiness.include", "turning,cluster",
            "management.endpoints.web.exposure.include", "health",
            "management.metrics.enable.disk", "false",
            "management.metrics.use-global-registry", "false");

    private final Log output;
    private volatile @Nullable ConfigurableApplicationContext running;

    public Daemon(Log output) {
        this.output = output;
    }

    /** Returns only if the Lease is lost. A signal ends the process from a shutdown hook. */
    public int run(RunOptions run) throws InterruptedException {
        Thread onSignal = new Thread(this::stop, "shutdown");
        Runtime.getRuntime().addShutdownHook(onSignal);
        ConfigurableApplicationContext context;
        try {
            context = start(run);
            running = context;
            context.getBean(LeaderRunner.class).awaitLoss();
        } finally {
            Runtime.getRuntime().removeShutdownHook(onSignal);
        }
        log.error("Lost the Lease, and exiting so that another replica can lead. Check the API server's health.");
        context.close();
        if (!output.drain()) {
            Runtime.getRuntime().halt(LEASE_LOST); // the caller's last flush of stderr would never return
        }
        return LEASE_LOST;
    }

    static ConfigurableApplicationContext start(RunOptions run) {
        // The port comes first, so that a second copy, which cannot start, has not tried a password.
        HttpServer server = StatusRoutes.bind(run.listen());
        FirstLogin login = new FirstLogin(run.settings());

        SpringProperties.setFlag(AotDetector.AOT_ENABLED);
        SpringApplication spring = application();
        spring.setInitializers(List.of(context -> Map.of("run", run, "server", server, "login", login)
                .forEach(context.getBeanFactory()::registerSingleton)));
        try {
            return spring.run();
        } catch (RuntimeException e) {
            // Spring wraps what a bean throws, such as the reason why a kubeconfig cannot be used.
            Throwables.getCausalChain(e)
                    .forEach(cause -> Throwables.throwIfInstanceOf(cause, UserFacingException.class));
            throw e;
        }
    }

    /** For the build alone. Spring's ahead-of-time processing runs this, to turn {@link DaemonBeans} into plain code. */
    public static void main(String[] arguments) {
        application().run();
    }

    private static SpringApplication application() {
        // With an environment of its own and no listeners, Spring reads no SPRING_* variable and no stray
        // application.properties, and leaves Logback as Log has set it up.
        AbstractEnvironment sealed = new AbstractEnvironment() {};
        sealed.getPropertySources().addFirst(new MapPropertySource("nodeaddr", PROPERTIES));
        SpringApplication spring = new SpringApplication(DaemonBeans.class);
        spring.setEnvironment(sealed);
        spring.setListeners(List.of());
        spring.setWebApplicationType(WebApplicationType.NONE);
        spring.setBannerMode(Banner.Mode.OFF);
        spring.setLogStartupInfo(false);
        spring.setRegisterShutdownHook(false);
        spring.setMainApplicationClass(Daemon.class);
        return spring;
    }

    /** Being asked to stop is no failure, and the JVM would exit with 143. */
    private void stop() {
        log.info("Stopping.");
        ConfigurableApplicationContext context = running;
        if (context != null) {
            context.close();
        }
        output.close();
        Runtime.getRuntime().halt(STOPPED);
    }
}
