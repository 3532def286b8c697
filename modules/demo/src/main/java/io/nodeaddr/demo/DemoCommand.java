package io.nodeaddr.demo;

import io.nodeaddr.app.Nodeaddr;
import io.nodeaddr.app.config.CloudOptions;
import io.nodeaddr.app.config.Configuration;
import io.nodeaddr.app.terminal.Program;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "demo",
        description = "Runs the real controller on an embedded cluster and cloud. It needs no account.",
        footer = {"  nodeaddr demo", "  nodeaddr demo --cloud-provider=aws", "  nodeaddr demo --cloud-config cloud.conf"
        })
public final class DemoCommand implements Nodeaddr.ExtraCommand, Runnable {
    @Spec
    CommandSpec spec;

    @Option(
            names = "--cloud-provider",
            paramLabel = "NAME",
            completionCandidates = CloudOptions.Names.class,
            description = "Embed one of ${COMPLETION-CANDIDATES}. Default: openstack.")
    String provider = "openstack";

    @Option(
            names = "--cloud-config",
            paramLabel = "FILE",
            description = "Apply this file's [Networking] section. Its credentials and endpoints are never used.")
    @Nullable
    Path file;

    @Override
    public void run() {
        Demo.run(Configuration.named(provider).name(), file, Program.of(spec).terminal());
    }
}
