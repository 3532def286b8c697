package io.nodeaddr.app.run;

import io.nodeaddr.app.config.CloudOptions;
import io.nodeaddr.app.config.ClusterOptions;
import io.nodeaddr.app.config.Configuration;
import io.nodeaddr.app.config.MoveCheckOptions;
import io.nodeaddr.app.config.PositiveDuration;
import io.nodeaddr.app.config.ServingCertOptions;
import io.nodeaddr.app.terminal.Program;
import io.nodeaddr.controller.Options;
import io.nodeaddr.controller.kube.Leadership.Timings;
import io.nodeaddr.controller.kube.LeaseName;
import io.nodeaddr.controller.kube.NodeSelector;
import io.nodeaddr.controller.node.TlsDialler;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.UserFacingException;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.policy.NodeChange;
import io.nodeaddr.core.policy.move.MoveChecks;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The flags of {@code nodeaddr run}, and their checks. */
@Command(
        name = "run",
        description = "Runs the controller. It takes a cloud-controller-manager's argument list as it is.",
        preprocessor = CcmFlags.class,
        footer = {
            "  nodeaddr run --cloud-provider=openstack --cloud-config=/etc/config/cloud.conf",
            "  nodeaddr run --cloud-config=cloud.conf --kubeconfig=admin.conf --dry-run"
        })
public final class RunCommand implements Callable<Integer> {
    final Set<String> ignoredFlags = new TreeSet<>();

    @Spec
    CommandSpec spec;

    @Mixin
    CloudOptions cloud = new CloudOptions();

    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    @Option(names = "--dry-run", description = "Log what would be written. Write nothing, and take no Lease.")
    boolean dryRun;

    @Option(
            names = "--addresses-only",
            description = "Write only the addresses, beside a CCM that runs unchanged. This needs the fence.")
    boolean addressesOnly;

    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            description = "Serve /healthz, /readyz and /metrics here. Default: ${DEFAULT-VALUE}.")
    String listen = "127.0.0.1:10268";

    @Option(
            names = "--node-status-update-frequency",
            paramLabel = "DURATION",
            converter = PositiveDuration.class,
            description = "Compare every Node with the cloud this often. Default: 1m.")
    Duration sweepPeriod = Duration.ofMinutes(1);

    @Option(
            names = "--moves-per-minute",
            paramLabel = "N",
            description =
                    "Let this many running Nodes change their first InternalIP each minute, or none with 0. Default: ${DEFAULT-VALUE}.")
    int movesPerMinute = 10;

    @Option(
            names = "--probe",
            defaultValue = "true",
            fallbackValue = "true",
            description = "Try the kubelet before a move. With false, working Nodes move undrained. Default: true.")
    boolean probe;

    @Mixin
    MoveCheckOptions moveChecks = new MoveCheckOptions();

    @Option(
            names = "--node-selector",
            paramLabel = "SELECTOR",
            description = "Manage only the Nodes with these labels.")
    String nodeSelector = "";

    @Option(
            names = "--approve-serving-certs",
            description = "Approve kubelet serving certificates that the cloud confirms.")
    boolean approve;

    @Mixin
    ServingCertOptions servingCerts = new ServingCertOptions();

    @Mixin
    ElectionOptions election = new ElectionOptions();

    @Option(
            names = {"-v", "--v"},
            paramLabel = "LEVEL",
            description = "From level 4, also log each cloud call. Default: 0.")
    int verbosity;

    @Option(names = "--logging-format", paramLabel = "FORMAT", description = "Log as text or json. Default: text.")
    Log.Format format = Log.Format.TEXT;

    @Override
    public Integer call() throws InterruptedException {
        Program program = Program.of(spec);
        try (Log output = new Log(program.terminal().err(), format, verbosity)) {
            try {
                RunOptions run = runOptions(program.variables());
                announce(run);
                return new Daemon(output).run(run);
            } catch (UserFacingException e) {
                if (format == Log.Format.TEXT) {
                    throw e;
                }
                log().error("{}", e.getMessage());
                return Program.FAILURE;
            }
        }
    }

    private RunOptions runOptions(Map<String, String> variables) {
        Optional<Timings> timings = election.timings(dryRun);
        LeaseName lease = election.leaseName();
        NodeSelector selector = new NodeSelector(nodeSelector);
        MoveChecks checks = moveChecks.checks(probe, approve);
        cloud.useNameTag(servingCerts.nameTag());
        Configuration configuration = cloud.read(new Environment(variables));
        return new RunOptions(
                Program.version(),
                configuration,
                new ConfigurationSource(cloud.files(), variables, cloud::read),
                () -> cluster.connect(variables),
                options(configuration, checks, selector),
                selector,
                listen,
                lease,
                timings);
    }

    private void announce(RunOptions run) {
        Configuration settings = run.settings();
        log().info(
                        "Starting nodeaddr {} for {}{}{}.",
                        run.version(),
                        settings.provider().name(),
                        addressesOnly ? ", for addresses only" : "",
                        dryRun ? ", as a dry run" : "");
        settings.file().warnings().forEach(warning -> log().warn("{}", warning));
        if (!run.selector().takesAll()) {
            log().info(
                            "Serving only the Nodes that match {}.",
                            Text.quote(run.selector().text()));
        }
        if (!ignoredFlags.isEmpty()) {
            log().info("Ignoring these flags of the cloud-controller-manager: {}.", String.join(", ", ignoredFlags));
        }
        if (approve
                && !settings.cloud().provesAddresses()
                && servingCerts.policy().cidrs().isEmpty()) {
            log().warn(
                            "This cloud proves no address, so no IP SAN is approved. List the nodes' ranges with --serving-cert-cidr.");
        }
        if (!probe) {
            log().warn(
                            "With --probe=false, working Nodes move undrained, even to an address where no kubelet answers.");
        }
        if (servingCerts.isGiven() && !approve) {
            log().warn("The --serving-cert flags have no effect without --approve-serving-certs.");
        }
    }

    /** Not a field, because --help makes this command too, and has no use for Logback. */
    private static Logger log() {
        return LoggerFactory.getLogger(RunCommand.class);
    }

    private Options options(Configuration configuration, MoveChecks checks, NodeSelector selector) {
        if (movesPerMinute < 0) {
            throw new UserFacingException("--moves-per-minute cannot be negative. Use 0 to allow no move.");
        }
        return new Options(
                configuration.provider()::owns,
                sweepPeriod,
                movesPerMinute,
                dryRun,
                Optional.of(servingCerts.policy()).filter(policy -> approve),
                addressesOnly ? NodeChange.Mode.ADDRESSES_ONLY : NodeChange.Mode.WHOLE_NODE,
                checks,
                new TlsDialler(),
                selector.takesAll(),
                configuration.provider().ignoreLabels());
    }
}
