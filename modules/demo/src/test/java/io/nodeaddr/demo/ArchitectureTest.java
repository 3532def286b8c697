package io.nodeaddr.demo;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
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
    private static final String KIT = "io.nodeaddr.internal.kit";
    private static final String CONTROLLER = "io.nodeaddr.controller";
    private static final String CLUSTER = CONTROLLER + ".cluster";
    private static final String LOOP = CONTROLLER + ".loop";
    private static final String KUBE = CONTROLLER + ".kube";
    private static final String STATE = CONTROLLER + ".internal.state";
    private static final String PROBE = CONTROLLER + ".internal.probe";
    private static final String DAEMON = "io.nodeaddr.internal.daemon";
    private static final String APP = "io.nodeaddr.app..";
    private static final String HOST = "io.nodeaddr.host";
    private static final String TESTKIT = "io.nodeaddr.testkit..";

    private static final String SLF4J = "org.slf4j";
    private static final String MICROMETER = "io.micrometer..";
    private static final String JACKSON = "tools.jackson..";
    private static final String PICOCLI = "picocli";
    private static final String[] HTTPS = {"okhttp3..", "okio..", "nl.altindag.ssl..", "org.bouncycastle.."};

    /** What any package may use. */
    private static final List<String> EVERYWHERE =
            List.of("java..", "javax..", "com.google.common..", "org.jspecify..", CORE);

    /** A cloud's settings may read its files with these, though they belong to an SDK too. */
    private static final List<String> PARSERS =
            List.of("com.fasterxml.jackson..", "com.google.gson..", "org.yaml.snakeyaml..");

    static List<Layer> layers() {
        Stream<Layer> others = Stream.of(
                layer(CORE),
                layer(KIT, HTTPS).and("org.yaml.snakeyaml.."),
                layer(CLUSTER),
                layer(LOOP, SLF4J),
                layer(KUBE, CLUSTER, KIT, "io.fabric8..", "org.yaml.snakeyaml..", JACKSON, SLF4J)
                        .and(HTTPS),
                layer(STATE, CLUSTER, LOOP),
                layer(CONTROLLER + ".internal.lookup", STATE, CLUSTER, LOOP),
                layer(CONTROLLER + ".internal.write", STATE, CLUSTER, LOOP),
                layer(PROBE, STATE, CLUSTER, LOOP),
                layer(CONTROLLER, CONTROLLER + ".internal..", CLUSTER, LOOP, MICROMETER, SLF4J),
                layer(DAEMON, CONTROLLER, CLUSTER, LOOP, KUBE, "org.springframework..", "ch.qos.logback..")
                        .and("com.sun.net.httpserver", MICROMETER, JACKSON, SLF4J),
                layer(HOST, PICOCLI, JACKSON),
                layer(APP, CONTROLLER, CLUSTER, PROBE, KUBE, DAEMON, HOST, PICOCLI, JACKSON, SLF4J)
                        .and("io.nodeaddr.openstack", "io.nodeaddr.aws", "io.nodeaddr.gce")
                        .and("io.nodeaddr.azure", "io.nodeaddr.cloudstack", "io.nodeaddr.vsphere"),
                layer(TESTKIT, "com.github.tomakehurst..", "org.junit..", "org.assertj..", JACKSON)
                        .and("org.w3c.dom", "org.xml.sax"),
                layer("io.nodeaddr.demo", APP, TESTKIT, CONTROLLER, CLUSTER, LOOP, MICROMETER, PICOCLI));
        return Stream.of(
                        others,
                        cloud("io.nodeaddr.openstack", "org.openstack4j.."),
                        cloud("io.nodeaddr.aws", "software.amazon.awssdk.."),
                        cloud("io.nodeaddr.gce", "com.google.api..", "com.google.auth.."),
                        cloud("io.nodeaddr.azure", "com.azure..", "reactor.core.."),
                        cloud("io.nodeaddr.cloudstack", JACKSON),
                        cloud("io.nodeaddr.vsphere", JACKSON))
                .flatMap(layers -> layers)
                .toList();
    }

    private static Stream<Layer> cloud(String root, String... sdk) {
        String settings = root + ".internal.settings";
        String api = root + ".internal.api";
        return Stream.of(
                        layer(settings),
                        layer(api, settings).and(sdk),
                        layer(root + ".internal.find", api, settings).and(sdk),
                        layer(root, root + ".internal..").and(sdk))
                .map(layer -> layer.and(KIT, SLF4J).and(PARSERS.toArray(String[]::new)));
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

    /** The two exceptions are among released types, which cannot move. */
    @Test
    void packagesFormNoCycle() {
        slices().matching("io.nodeaddr.(**)")
                .should()
                .beFreeOfCycles()
                .ignoreDependency(resideInAPackage("io.nodeaddr.core.cloud"), resideInAPackage("io.nodeaddr.core.node"))
                .ignoreDependency(resideInAPackage("io.nodeaddr.testkit"), resideInAPackage(TESTKIT))
                .check(CODE);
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
