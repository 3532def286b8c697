package io.nodeaddr.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** ProGuard rewrites every class. The JVM must accept each of them, and not only those that another test loads. */
class BytecodeIT {
    @Test
    void everyClassPassesTheVerifier(@TempDir Path folder) throws Exception {
        Path lib = Unpacked.in(folder).file("lib");
        URL[] classPath = {lib.resolve("nodeaddr.jar").toUri().toURL()};
        List<String> refused = new ArrayList<>();
        int verified = 0;

        try (URLClassLoader loader = new URLClassLoader(classPath, ClassLoader.getPlatformClassLoader())) {
            for (String name : classesIn(lib)) {
                try {
                    var unused = Class.forName(name, false, loader).getDeclaredConstructors(); // links the class
                    verified++;
                } catch (NoClassDefFoundError needsAnOptionalLibrary) {
                    // It could not be used before ProGuard either.
                } catch (LinkageError e) {
                    refused.add(name + ": " + e);
                }
            }
        }

        assertThat(refused).isEmpty();
        assertThat(verified).isGreaterThan(20_000);
    }

    private static List<String> classesIn(Path lib) throws IOException {
        List<String> classes = new ArrayList<>();
        for (String jar : Unpacked.namesIn(lib)) {
            try (ZipFile zip = new ZipFile(lib.resolve(jar).toFile())) {
                zip.stream()
                        .map(ZipEntry::getName)
                        .filter(name -> name.endsWith(".class"))
                        .forEach(name ->
                                classes.add(name.replaceFirst("\\.class$", "").replace('/', '.')));
            }
        }
        return classes;
    }
}
