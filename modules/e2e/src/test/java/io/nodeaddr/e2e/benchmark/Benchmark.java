package io.nodeaddr.e2e.benchmark;

import io.nodeaddr.core.GoDuration;
import io.nodeaddr.e2e.rig.ControlPlane;
import io.nodeaddr.e2e.rig.Lab;
import io.nodeaddr.e2e.rig.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

@Command(
        name = "benchmark",
        description = "Measures nodeaddr against a real kube-apiserver and a fake cloud, and prints JSON lines.",
        sortOptions = false,
        showDefaultValues = true)
public final class Benchmark implements Callable<Integer> {
    private static final int FEWEST_NODES = 10;
    private static final int MOST_MACHINES = 50_000;

    @Option(
            names = "--cloud",
            paramLabel = "NAME",
            split = ",",
            description = "The clouds to measure, one after another.")
    List<String> providers = List.of("openstack");

    @Option(names = "--addresses-only", description = "Measure that mode, with the fence in place.")
    boolean addressesOnly;

    @Option(names = "--nodes", paramLabel = "N", description = "The number of Nodes in the cluster.")
    int nodes = 5000;

    @Option(
            names = "--strangers",
            paramLabel = "N",
            description = "The number of instances in the project that are not Nodes.")
    int strangers;

    @Option(
            names = "--scale-sets",
            paramLabel = "N",
            description = "On Azure, spread the VMs over N uniform scale sets.")
    int scaleSets;

    @Option(
            names = "--soak",
            paramLabel = "DURATION",
            description = "In place of the benchmark, churn Nodes and fail the cloud for this long, such as 15m.")
    Duration soak;

    @Option(names = "--doctor", description = "In place of the benchmark, time doctor. Give it first, as root.")
    boolean doctor;

    @Option(names = "--program", paramLabel = "FILE", description = "The launcher to measure.")
    Path program = Programs.ROOT.resolve("nodeaddr");

    @Option(names = "--help", usageHelp = true, description = "Show this text.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Benchmark())
                .registerConverter(
                        Duration.class,
                        text -> GoDuration.parse(text)
                                .filter(length -> length.toMinutes() > 0)
                                .orElseThrow(() -> new TypeConversionException("give a minute or more, such as 15m.")))
                .execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        Optional<String> problem = problem();
        if (problem.isPresent()) {
            System.err.println("benchmark: " + problem.get() + ".");
            return 1;
        }
        if (doctor) {
            try (ControlPlane plane = new ControlPlane("--kubelet-preferred-address-types=InternalIP");
                    Lab lab = new Lab(plane, program.toAbsolutePath())) {
                new DoctorTrial(lab, nodes).run().print();
            }
        } else if (soak == null) {
            measure();
        } else {
            for (String provider : providers) {
                inNewCluster(provider, site -> new Soak(site).run(soak));
            }
        }
        return 0;
    }

    /** The floor makes no cloud call, so one serves for all clouds. */
    private void measure() throws Exception {
        CompletableFuture<Duration> floor = new CompletableFuture<>();
        inNewCluster(providers.get(0), site -> floor.complete(Floor.measure(site)));
        for (String provider : providers) {
            Figures figures = new Figures()
                    .put("cloud", provider)
                    .put("addresses_only", addressesOnly)
                    .put("nodes", nodes)
                    .put("strangers", strangers)
                    .put("scale_sets", provider.equals("azure") ? scaleSets : 0)
                    .put("cpus", Runtime.getRuntime().availableProcessors())
                    .seconds("floor", floor.join());
            inNewCluster(provider, site -> new Trial(site, figures).run());
            figures.print();
        }
    }

    private Optional<String> problem() {
        if (!Lab.CLOUDS.keySet().containsAll(providers)) {
            return Optional.of("--cloud must name some of " + String.join(", ", new TreeSet<>(Lab.CLOUDS.keySet())));
        }
        if (nodes < FEWEST_NODES || nodes > MOST_MACHINES || strangers < 0 || strangers > MOST_MACHINES) {
            return Optional.of("--nodes must be from %d to %d, and --strangers from 0 to %2$d"
                    .formatted(FEWEST_NODES, MOST_MACHINES));
        }
        if (!Files.isRegularFile(program) || !Files.isExecutable(program)) {
            return Optional.of("--program must name an executable file");
        }
        return Programs.whatIsMissing();
    }

    /** So that the floor and nodeaddr meet an API server in the same state. */
    private void inNewCluster(String provider, Work work) throws Exception {
        try (ControlPlane plane = new ControlPlane();
                Lab lab = new Lab(plane, program.toAbsolutePath());
                Site site = new Site(lab, provider, addressesOnly, nodes, strangers, scaleSets)) {
            work.run(site);
        }
    }

    private interface Work {
        void run(Site site) throws Exception;
    }
}
