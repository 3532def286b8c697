package io.nodeaddr.app.config;

import io.nodeaddr.app.config.ConnectionCheck.Result;
import io.nodeaddr.app.terminal.OutputOptions;
import io.nodeaddr.app.terminal.Program;
import io.nodeaddr.app.terminal.Table;
import io.nodeaddr.app.terminal.Terminal;
import io.nodeaddr.app.terminal.Terminal.Style;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Origin;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "config",
        description = "Checks cloud.conf.",
        footer = "  nodeaddr config check --cloud-config cloud.conf",
        subcommands = ConfigCommand.Check.class)
public final class ConfigCommand {
    @Command(
            name = "check",
            description = {
                "Shows the settings as understood, with secrets hidden, and warns of probable mistakes.",
                "It exits 1 if the file cannot be used."
            },
            footer = {
                "  nodeaddr config check --cloud-config cloud.conf",
                "  nodeaddr config check --cloud-config-secret kube-system/cloud-config --connect"
            })
    static final class Check implements Callable<Integer> {
        @Spec
        CommandSpec spec;

        @Option(names = "--connect", description = "Also try the login, each permission and each network name.")
        boolean connect;

        @Mixin
        InputOptions input = new InputOptions();

        @Mixin
        OutputOptions output = new OutputOptions();

        @Override
        public Integer call() {
            Program program = Program.of(spec);
            Configuration configuration = input.configuration(program);
            Report report = Report.of(configuration, connect ? ConnectionCheck.run(configuration) : List.of());
            output.print(program.terminal(), report, () -> print(report, program.terminal()));
            return report.usable() ? 0 : Program.FAILURE;
        }

        private static void print(Report report, Terminal terminal) {
            if (!report.settings().isEmpty()) {
                Table table = new Table("SECTION", "KEY", "VALUE", "FROM");
                report.settings()
                        .forEach(each -> table.add(
                                Style.PLAIN,
                                each.section(),
                                each.key(),
                                each.value(),
                                new Origin(each.file(), each.line()).toString()));
                table.print(terminal);
                terminal.line("");
            }
            for (Result check : report.checks()) {
                Style style = check.ok() ? Style.GOOD : check.required() ? Style.BAD : Style.NOTICE;
                String mark = check.ok() ? "ok      " : check.required() ? "FAILED  " : "warning ";
                terminal.line(
                        style,
                        mark + check.name() + (check.ok() && !check.detail().isEmpty() ? ": " + check.detail() : ""));
                if (!check.ok()) {
                    terminal.paragraph("        ", check.detail());
                }
            }
            if (!report.checks().isEmpty()) {
                terminal.line("");
            }
            terminal.line(Style.HEADING, "The settings for %s %s.".formatted(report.provider(), verdict(report)));
        }

        private static String verdict(Report report) {
            List<Result> failed =
                    report.checks().stream().filter(check -> !check.ok()).toList();
            return report.usable()
                    ? "can be used, with " + Text.count(report.warnings().size() + (long) failed.size(), "warning")
                    : "cannot be used, since %s failed"
                            .formatted(Text.count(
                                    failed.stream().filter(Result::required).count(), "check"));
        }
    }

    record Report(
            String apiVersion,
            String kind,
            String provider,
            boolean usable,
            List<Value> settings,
            List<Warning> warnings,
            List<Result> checks) {
        static Report of(Configuration configuration, List<Result> checks) {
            String file = configuration.file().name();
            return new Report(
                    OutputOptions.API_VERSION,
                    "ConfigCheck",
                    configuration.provider().name(),
                    checks.stream().allMatch(check -> check.ok() || !check.required()),
                    configuration.file().effectiveSettings().stream()
                            .map(each -> new Value(
                                    each.section(),
                                    each.key(),
                                    each.value(),
                                    each.origin().file(),
                                    each.origin().line()))
                            .sorted(Comparator.comparing(
                                            (Value each) -> !each.file().equals(file))
                                    .thenComparing(Value::file)
                                    .thenComparing(Value::line))
                            .toList(),
                    configuration.file().warnings().stream()
                            .map(each -> new Warning(
                                    each.origin().file(), each.origin().line(), each.message()))
                            .toList(),
                    checks);
        }
    }

    record Value(String section, String key, String value, String file, int line) {}

    record Warning(String file, int line, String message) {}
}
