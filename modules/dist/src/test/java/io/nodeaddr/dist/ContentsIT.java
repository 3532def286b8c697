package io.nodeaddr.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ContentsIT {
    private static Unpacked unpacked;

    @BeforeAll
    static void unpack(@TempDir Path folder) throws Exception {
        unpacked = Unpacked.in(folder);
    }

    @Test
    void isOneFolderWithTheManualAndTheManifests() throws IOException {
        assertThat(Unpacked.namesIn(unpacked.folder())).containsExactly("nodeaddr-" + Unpacked.VERSION);
        assertThat(unpacked.file("docs/install.md")).isNotEmptyFile();
        assertThat(Unpacked.namesIn(unpacked.file("deploy")))
                .contains("helm", "sidecar")
                .doesNotContain("testdata");
    }

    @Test
    void holdsNoDemoOrTestLibrary() throws IOException {
        assertThat(Unpacked.namesIn(unpacked.file("lib")))
                .contains("nodeaddr-app-" + Unpacked.VERSION + ".jar")
                .noneMatch(jar -> jar.matches(".*(demo|test|mock|junit|assertj|jqwik).*"));
    }

    @Test
    void theSbomListsExactlyTheJars() throws IOException {
        List<String> listed = components().stream()
                .map(component -> text(component, "name") + "-" + text(component, "version") + ".jar")
                .toList();

        assertThat(Unpacked.namesIn(unpacked.file("lib")))
                .filteredOn(jar -> !jar.equals("nodeaddr.jar"))
                .containsExactlyInAnyOrderElementsOf(listed);
    }

    @Test
    void creditsEveryLibrary() throws IOException {
        List<String> libraries = components().stream()
                .filter(component -> !text(component, "group").equals("io.nodeaddr"))
                .map(component -> text(component, "group") + ":" + text(component, "name") + ":")
                .toList();

        assertThat(unpacked.file("LICENSE")).content().contains("Apache License");
        assertThat(unpacked.file("licenses/THIRD-PARTY.txt")).content().contains(libraries);
        assertThat(unpacked.file("licenses")).isDirectoryRecursivelyContaining("glob:**/ec2-*/**NOTICE.txt");
    }

    @Test
    void generatedFilesNameNoPathOfThisMachine() {
        String[] paths = {Path.of("").toAbsolutePath().toString(), "/.m2/", "file:/"};

        assertThat(unpacked.file("licenses/THIRD-PARTY.txt")).content().doesNotContain(paths);
        assertThat(sbom().toString()).doesNotContain(paths);
    }

    private static JsonNode sbom() {
        assumeFalse(Boolean.getBoolean("maven.offline"), "Maven runs the CycloneDX plugin only when online");
        return JsonMapper.shared().readTree(unpacked.file("sbom.cdx.json"));
    }

    private static List<JsonNode> components() {
        return sbom().path("components").valueStream().toList();
    }

    private static String text(JsonNode object, String field) {
        return object.required(field).asString();
    }
}
