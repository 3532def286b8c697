package io.nodeaddr.e2e;

import io.nodeaddr.e2e.rig.Child;
import io.nodeaddr.e2e.rig.Lab;
import io.nodeaddr.e2e.rig.Programs;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Stream;

/** Runs Helm in kube-system, with values given as YAML. Closing it uninstalls what it has installed. */
final class Helm implements AutoCloseable {
    static final Path CHART = Programs.ROOT.resolve("deploy/helm/nodeaddr");

    private final Lab lab;
    private final Set<String> releases = new LinkedHashSet<>();

    Helm(Lab lab) {
        this.lab = lab;
    }

    Manifests template(String values, String... flags) {
        return new Manifests(
                start("template", "nodeaddr", CHART, values, flags).exitsWith(0).out());
    }

    /** Also has the API server validate the objects. */
    Workload render(String values) {
        Manifests manifests = template(values);
        lab.tool(
                Programs.path("kubectl"),
                "apply",
                "--dry-run=server",
                "--validate=strict",
                "--filename=" + lab.scratch().write("manifests.yaml", manifests.yaml()));
        return Workload.in(manifests);
    }

    /** The error, for values that the chart must not render. */
    String refusal(String values, String... flags) {
        return start("template", "nodeaddr", CHART, values, flags).exitsWith(1).err();
    }

    /** The error, for a release that must not be installed beside the others. */
    String refusedInstall(String release, String values) {
        return start("install", release, CHART, values).exitsWith(1).err();
    }

    Workload install(String release, String values) {
        return install(release, CHART, values);
    }

    Workload install(String release, Path chart, String values) {
        start("install", release, chart, values).exitsWith(0);
        releases.add(release);
        return installed(release);
    }

    Workload upgradeReusingValues(String release, String values) {
        return upgrade(release, values, "--reuse-values");
    }

    Workload upgrade(String release, String values, String... flags) {
        start("upgrade", release, CHART, values, flags).exitsWith(0);
        return installed(release);
    }

    String refusedUpgrade(String release, String values, String... flags) {
        return start("upgrade", release, CHART, values, flags).exitsWith(1).err();
    }

    String notes(String release) {
        return run("get", "notes", release).exitsWith(0).out();
    }

    void uninstall(String release) {
        run("uninstall", release).exitsWith(0);
        releases.remove(release);
    }

    @Override
    public void close() {
        Set.copyOf(releases).forEach(this::uninstall);
    }

    private Workload installed(String release) {
        return Workload.in(
                new Manifests(run("get", "manifest", release).exitsWith(0).out()));
    }

    private Child start(String verb, String release, Path chart, String values, String... flags) {
        String file = "--values=" + lab.scratch().write("values.yaml", values);
        return run(Stream.concat(Stream.of(verb, release, chart.toString(), file), Stream.of(flags))
                .toArray(String[]::new));
    }

    private Child run(String... arguments) {
        return lab.startTool(
                Programs.path("helm"),
                Stream.concat(Stream.of("--namespace=kube-system"), Stream.of(arguments))
                        .toArray(String[]::new));
    }
}
