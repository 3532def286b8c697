package io.nodeaddr.demo;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The package rules of docs/architecture.md. They are checked here because this module sees every other. A name that
 * ends in two dots includes its subpackages.
 */
class ArchitectureTest {
    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.nodeaddr");

    private static final String CORE = "io.nodeaddr.core..";
    private static final String CLOUD = "io.nodeaddr.cloud..";
    private static final String CONTROLLER = "io.nodeaddr.controller..";
    private static final String LOOP = "io.nodeaddr.controller.loop";
    private static final String KUBE = "io.nodeaddr.controller.kube";
    private static final String NODE = "io.nodeaddr.controller.node";
    private static final String APP = "io.nodeaddr.app..";
    private static final String METAL = "io.nodeaddr.metal..";
    private static final String TESTKIT = "io.nodeaddr.testkit..";

    private static final String SLF4J = "org.slf4j";
    private static final String MICROMETER = "io.micrometer..";
    private static final String JACKSON = "tools.jackson..";
    private static final String PICOCLI = "picocli";
    private static final String[] HTTPS = {"okhttp3..", "okio..", "nl.altindag.ssl..", "org.bouncycastle.."};

    /** What any package may use. */
    private static final List<String> EVERYWHERE =
            List.of("java..", "javax..", "com.google.common..", "org.jspecify..", CORE);

    /** A cloud may read its files and replies with these, though some belong to an SDK. */
    private static final String[] PARSERS = {
        JACKSON, "com.fasterxml.jackson..", "com.google.gson..", "org.yaml.snakeyaml.."
    };

    static List<Layer> layers() {
        return List.of(
                layer(CORE),
                layer(CLOUD, HTTPS).and("org.yaml.snakeyaml.."),
                cloud("io.nodeaddr.openstack", "org.openstack4j.."),
                cloud("io.nodeaddr.aws", "software.amazon.awssdk.."),
                cloud("io.nodeaddr.gce", "com.google.api..", "com.google.auth.."),
                cloud("io.nodeaddr.azure", "com.azure..", "reactor.core.."),
                cloud("io.nodeaddr.cloudstack"),
                cloud("io.nodeaddr.vsphere"),
                layer(METAL, CLOUD, JACKSON, "okhttp3"),
                layer(LOOP, SLF4J),
                layer(KUBE, CLOUD, "io.fabric8..", "org.yaml.snakeyaml..", JACKSON, SLF4J)
                        .and(HTTPS),
                layer(NODE, CLOUD, KUBE, LOOP, MICROMETER, SLF4J),
                layer("io.nodeaddr.controller.csr", NODE, KUBE, LOOP, MICROMETER, SLF4J),
                layer("io.nodeaddr.controller", CONTROLLER, CLOUD, MICROMETER, SLF4J),
                layer(APP, CLOUD, CONTROLLER, METAL, PICOCLI, JACKSON, SLF4J, MICROMETER)
                        .and("org.springframework..", "ch.qos.logback..", "com.sun.net.httpserver")
                        .and("io.nodeaddr.openstack", "io.nodeaddr.aws", "io.nodeaddr.gce")
                        .and("io.nodeaddr.azure", "io.nodeaddr.cloudstack", "io.nodeaddr.vsphere"),
                layer(TESTKIT, CLOUD, "com.github.tomakehurst..", "org.junit..", "org.assertj..", JACKSON)
                        .and("org.w3c.dom", "org.xml.sax"),
                layer("io.nodeaddr.demo", APP, TESTKIT, METAL, CLOUD, CONTROLLER, MICROMETER, PICOCLI));
    }

    private static Layer cloud(String name, String... sdk) {
        return layer(name, CLOUD, SLF4J).and(PARSERS).and(sdk);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("layers")
    void aPackageImportsOnlyWhatItMay(Layer layer) {
        classes()
                .that()
                .resideInAPackage(layer.name())
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(layer.mayImport().toArray(String[]::new))
                .allowEmptyShould(false)
                .check(CODE);
    }

    @Test
    void everyPackageHasARule() {
        classes()
                .should()
                .resideInAnyPackage(layers().stream().map(Layer::name).toArray(String[]::new))
                .check(CODE);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("io.nodeaddr.(**)").should().beFreeOfCycles().check(CODE);
    }

    private static Layer layer(String name, String... mayImport) {
        return new Layer(name, EVERYWHERE).and(name).and(mayImport);
    }

    record Layer(String name, List<String> mayImport) {
        Layer and(String... more) {
            return new Layer(
                    name, Stream.concat(mayImport.stream(), Stream.of(more)).toList());
        }

        @Override
        public String toString() {
            return name;
        }
    }
}
