package io.nodeaddr.openstack;

import static io.nodeaddr.testkit.FakeCloud.SECRET;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.core.config.ConfFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files in the shapes that installers write. */
class InstallersTest {
    @RegisterExtension
    static final Rig rig = new Rig();

    @TempDir
    private Path folder;

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            kubespray | password user{domain{id=default} name=nodeaddr password=*} project{id=p1}
            kops | application_credential id=c1 secret=*
            gardener | application_credential name=shoot secret=* user{domain{name=garden} name=nodeaddr}
            openshift | password user{domain{name=Default} name=nodeaddr password=*} project{id=p1}
            cluster-api | password user{domain{name=Default} name=nodeaddr password=*} project{domain{name=Default} name=cluster}
            helm-chart | application_credential id=c1 secret=*
            """)
    void logsInWithoutAWarning(String installer, String login) throws IOException {
        Files.writeString(folder.resolve("clouds.yaml"), sample("clouds.yaml"));
        String clean = sample(installer + ".conf");
        String fromWindows = "\uFEFF" + clean.strip().replace("\n", "\t\r\n\r\n");

        for (String text : List.of(clean, fromWindows)) {
            ConfFile file = Rig.parse(text);
            assertThat(new OpenStackProvider().recognises(file)).isTrue();
            OpenStackConfig config = Rig.read(file);

            assertThat(Rig.login(config)).isEqualTo(login.replace("*", SECRET));
            assertThat(config.connect(CloudCalls.unobserved(), "").logIn())
                    .isEqualTo("user \"nodeaddr\" in project \"cluster\", region \"RegionOne\"");
            assertThat(file.warnings()).isEmpty();
            assertThat(file.effectiveSettings().toString()).doesNotContain(SECRET);
        }
    }

    private String sample(String name) throws IOException {
        return Resources.toString(Resources.getResource("installers/" + name), UTF_8)
                .replace("$URL", rig.fake.url())
                .replace("$SECRET", SECRET)
                .replace("$FOLDER", folder.toString());
    }
}
