package io.nodeaddr.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.sun.net.httpserver.HttpServer;
import io.nodeaddr.app.doctor.Code;
import io.nodeaddr.controller.node.EventReason;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Networking;
import io.nodeaddr.core.policy.HoldReason;
import io.nodeaddr.core.policy.Rule;
import java.io.IOException;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Keeps the manual true. With -Dmanual.update it rewrites the generated parts instead of failing. */
class ManualTest {
    private static final Path ROOT = Path.of("../..");
    private static final String CTL03 = """
            {"metadata": {"name": "ctl03", "uid": "1", "resourceVersion": "1", "managedFields": [
               {"manager": "kubelet", "fieldsV1": {"f:status": {"f:addresses": {"k:{\\"type\\":\\"Hostname\\"}": {"f:address": {}}}}}},
               {"manager": "openstack-cloud-controller-manager", "fieldsV1": {"f:status": {"f:addresses": {
                  "k:{\\"type\\":\\"InternalIP\\"}": {}, "k:{\\"type\\":\\"ExternalIP\\"}": {"f:address": {}}}}}}]},
             "spec": {"providerID": "%s"},
             "status": {"addresses": %s}}""";

    @Test
    void theReadmeShowsTheDemosTable() throws IOException {
        String output = Commands.run(0, "demo");
        String table = output.substring(output.indexOf("NODE "));

        checkSample("demo", table.substring(0, table.indexOf("\n\n") + 1));
    }

    @Test
    void thePageOnHostsShowsTheDemosHost() throws IOException {
        String output = Commands.run(0, "demo", "--cloud-provider=hosts");

        check(
                "docs/hosts.md",
                "(?s)(<!-- host -->\n```\n)(.*?)(?=```)",
                "$ sudo nodeaddr host explain\n" + output.substring(output.indexOf("The API server")));
    }

    @Test
    void theReadmeShowsTheDemosFindingAndTheManualHasEveryCode() throws IOException {
        String output = Commands.run(0, "demo", "--cloud-provider=hosts");

        checkSample(
                "doctor",
                "$ ./nodeaddr doctor\n"
                        + output.substring(output.indexOf("shared-address"), output.indexOf("\nIts kubelets")));
        assertThat(read("docs/troubleshooting.md")).contains(quoted(Stream.of(Code.values())));
    }

    @Test
    void theReadmeShowsRealPlanAndExplainOutputAndTheManualHasTheirFields(@TempDir Path folder) throws IOException {
        HttpServer api = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        try (Scenario scenario = Scenario.start("openstack")) {
            var node = scenario.nodes().get(0).state();
            String nodes = CTL03.formatted(
                    node.identity().providerId(), JsonMapper.shared().writeValueAsString(node.addresses()));
            api.createContext("/", exchange -> {
                String items = exchange.getRequestURI().getPath().endsWith("/nodes") ? nodes : "";
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody()
                        .write("{\"metadata\": {}, \"items\": [%s]}"
                                .formatted(items)
                                .getBytes(UTF_8));
                exchange.close();
            });
            api.start();
            String master = "--master=http://127.0.0.1:" + api.getAddress().getPort();
            Path cloudConf = Files.writeString(
                    folder.resolve("cloud.conf"), scenario.cloud().conf());
            String conf = "--cloud-config=" + cloudConf;
            String settings =
                    "--networking-config=" + Files.writeString(folder.resolve("networking.conf"), Scenario.SETTINGS);
            String flags = " --cloud-config cloud.conf --networking-config networking.conf\n";

            checkSample(
                    "plan",
                    "$ ./nodeaddr plan" + flags
                            + Commands.run(2, "plan", master, conf, settings).replace(folder + "/", ""));
            checkSample(
                    "explain",
                    "$ ./nodeaddr explain ctl03" + flags
                            + Commands.run(0, "explain", "ctl03", master, conf, settings)
                                    .replace(folder + "/", ""));

            List<String> fields = new ArrayList<>();
            for (String json : List.of(
                    Commands.run(2, "plan", master, conf, settings, "-ojson"),
                    Commands.run(0, "explain", "ctl03", master, conf, settings, "-ojson"),
                    Commands.run(0, "config", "check", conf, settings, "--connect", "-ojson"))) {
                collectFields(JsonMapper.shared().readTree(json), fields);
            }
            String page = read("docs/commands.md");
            assertThat(fields)
                    .hasSizeGreaterThan(50)
                    .allMatch(field -> Pattern.compile("[`.]" + field + "[`:\\[]")
                            .matcher(page)
                            .find());
        } finally {
            api.stop(0);
        }
    }

    @Test
    void theFlagReferenceIsTheCommandsOwnHelp() throws IOException {
        String reference = FlagReference.of(Commands.program(new StringWriter()).commandLine(""));

        check("docs/commands.md", "(?s)(<!-- flags -->\n)(.*)", reference);
    }

    @Test
    void everyKeyRuleReasonAndAlertIsExplained() throws IOException {
        ConfFile file = ConfFile.parse("cloud.conf", "[Networking]\ncolour = blue".getBytes(UTF_8));
        Networking.read(file, Optional.empty());
        String advice = file.warnings().get(0).message();
        List<String> keys =
                Splitter.on(", ").splitToList(advice.substring(advice.indexOf(": ") + 2, advice.length() - 1));
        String settings = read("docs/settings.md");

        assertThat(matches(settings.substring(0, settings.indexOf("## On a Node")), "(?m)^\\| `([a-z6-]+)` \\|"))
                .containsExactlyInAnyOrderElementsOf(keys);
        assertThat(read("docs/commands.md")).contains(quoted(Stream.of(Rule.values())));
        assertThat(read("docs/operations.md"))
                .contains(quoted(Stream.of(HoldReason.values())))
                .contains(quoted(Stream.of(EventReason.values())))
                .contains(quoted(matches(read("deploy/monitoring/alerts.yaml"), "alert: (\\w+)").stream()));
    }

    @Test
    void everyLinkLeadsToAFileAndItsHeading() throws IOException {
        for (Path page : pages()) {
            for (String link : matches(Files.readString(page), "]\\((?!https?:)([^)]+)")) {
                URI parts = URI.create(link);
                Path target = parts.getPath().isEmpty() ? page : page.resolveSibling(parts.getPath());
                assertThat(target).as("%s in %s", link, page).exists();
                if (parts.getFragment() != null) {
                    assertThat(anchors(target)).as("%s in %s", link, page).contains(parts.getFragment());
                }
            }
        }
    }

    private static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.walk(ROOT.resolve("docs"));
                Stream<Path> top = Files.list(ROOT)) {
            return Stream.concat(docs, top)
                    .filter(page -> page.toString().endsWith(".md"))
                    .toList();
        }
    }

    private static List<String> anchors(Path page) throws IOException {
        return matches(Files.readString(page), "(?m)^#+ (.*)").stream()
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static void collectFields(JsonNode json, List<String> fields) {
        json.properties().stream().map(Map.Entry::getKey).forEach(fields::add);
        json.values().forEach(child -> collectFields(child, fields));
    }

    private static void checkSample(String name, String expected) throws IOException {
        check("README.md", "(?s)(<!-- " + name + " -->\n```\n)(.*?)(?=```)", expected);
    }

    /** The pattern's second group is the generated part. */
    private static void check(String page, String pattern, String expected) throws IOException {
        String text = read(page);
        Matcher part = Pattern.compile(pattern).matcher(text);
        assertThat(part.find()).as("%s has the marker of %s", page, pattern).isTrue();
        if (System.getProperty("manual.update") != null) {
            Files.writeString(
                    ROOT.resolve(page), text.substring(0, part.start(2)) + expected + text.substring(part.end(2)));
        } else {
            assertThat(part.group(2))
                    .as("%s is stale: build with -Dmanual.update", page)
                    .isEqualTo(expected);
        }
    }

    private static String[] quoted(Stream<?> words) {
        return words.map(word -> "`" + word + "`").toArray(String[]::new);
    }

    private static List<String> matches(String text, String pattern) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static String read(String page) throws IOException {
        return Files.readString(ROOT.resolve(page));
    }
}
