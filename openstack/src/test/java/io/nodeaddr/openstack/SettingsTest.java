package io.nodeaddr.openstack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.ConfFile;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    /** Lines are given with commas between them. The first is line 3. */
    private static ConfFile global(String lines) {
        return Rig.parse("[Global]\nauth-url = https://keystone.test/v3\n" + lines.replace(", ", "\n"));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            user-id=u, password=p, tenant-id=1, tenant-name=t | password user{id=u password=p} project{id=1}
            username=n, password=p, tenant-id=1, domain-name=D | password user{domain{name=D} name=n password=p} project{id=1}
            username=n, password=p, tenant-name=t, domain-id=d | password user{domain{id=d} name=n password=p} project{domain{id=d} name=t}
            username=n, password=p, tenant-name=t, user-domain-name=U, domain-name=D | password user{domain{name=U} name=n password=p} project{domain{name=D} name=t}
            user-id=u, password=p, tenant-name=t, tenant-domain-name=T, tenant-domain-id=i | password user{id=u password=p} project{domain{id=i} name=t}
            application-credential-id=c, application-credential-secret=s, tenant-id=1 | application_credential id=c secret=s
            application-credential-name=c, application-credential-secret=s, user-id=u | application_credential name=c secret=s user{id=u}
            user-id=u, password=p, tenant-id=1, application-credential-id=c | password user{id=u password=p}
            user-id=u, password=p, trust-id=r, tenant-id=1 | password user{id=u password=p} OS-TRUST:trust{id=r}
            user-id=u, password=p, trust-id=r, trustee-id=e, trustee-password=q | password user{id=e password=q} OS-TRUST:trust{id=r}
            token=k, user-id=u, password=p, tenant-id=1 | token id=k project{id=1}
            user-id=u, password="é\\"\\\\#", tenant-id=1 | password user{id=u password=é"\\#} project{id=1}
            """)
    void sendsTheLoginThatUpstreamSends(String lines, String login) {
        assertThat(Rig.login(Rig.read(global(lines)))).isEqualTo(login);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            username=n | cloud.conf:1: there is no password, application credential or token.
            password=hunter2 | cloud.conf:3: password needs a user.
            password=hunter2, username=n | cloud.conf:4: username needs a domain.
            password=hunter2, user-id=u, tenant-name=t | cloud.conf:5: tenant-name needs a domain.
            token=hunter2 | cloud.conf:3: a token needs a project.
            application-credential-id=c | cloud.conf:3: the application credential has no secret.
            application-credential-secret=hunter2 | cloud.conf:3: the application credential has no ID.
            application-credential-name=c, application-credential-secret=hunter2 | cloud.conf:3: application-credential-name needs a user.
            token=hunter2, tenant-id=1, os-endpoint-type=internalURL | cloud.conf:5: os-endpoint-type cannot be "internalURL".
            token=hunter2, tenant-id=1, ca-file=no/such.pem | cloud.conf:5: no/such.pem: no such file.
            token=hunter2, tenant-id=1, CAFileContents=hunter2 | cloud.conf:5: CAFileContents holds no certificate.
            auth-url= | cloud.conf:1: auth-url is missing.
            auth-url=keystone.test:5000 | cloud.conf:3: auth-url cannot be "keystone.test:5000".
            auth-url=https://me:hunter2@keystone.test | cloud.conf:3: auth-url holds a user or password.
            """)
    void refusesWhatCannotLogIn(String lines, String start) {
        assertThatThrownBy(() -> Rig.read(global(lines)))
                .isInstanceOf(ConfException.class)
                .hasMessageStartingWith(start)
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            project-id=2 | cloud.conf:3: unknown key project-id has no effect. Write it as tenant-id.
            project-domain-name=D | cloud.conf:3: unknown key project-domain-name has no effect. Write it as tenant-domain-name.
            regoin=a | cloud.conf:3: unknown key regoin has no effect. Did you mean region?
            tls-insecure=True | cloud.conf:3: tls-insecure = "True" counts as false
            cert-file=a.pem | cloud.conf:3: a client certificate needs both
            clouds-file=clouds.yaml | cloud.conf:3: clouds-file has no effect.
            application-credential-id=c | cloud.conf:5: the password wins over the application credential
            """)
    void warnsOfWhatUpstreamPassesOver(String line, String start) {
        ConfFile file = global(line + ", user-id=u, password=p, tenant-id=1");
        Rig.read(file);

        assertThat(file.warnings()).singleElement().asString().startsWith(start);
    }

    @ParameterizedTest
    @CsvSource({
        "https://k.test:5000, https://k.test:5000/v3",
        "https://k.test/v3/, https://k.test/v3",
        "https://k.test/identity/, https://k.test/identity/v3",
        "http://[::1]:5000/v2.0, http://[::1]:5000/v3",
        "https://k.test/identity/v3/auth/tokens, https://k.test/identity/v3",
        "https://v3, https://v3/v3"
    })
    void findsVersion3(String given, String used) {
        assertThat(Rig.read(global("token=k, tenant-id=1, auth-url=" + given))
                        .connection()
                        .keystone())
                .isEqualTo(used);
    }

    @ParameterizedTest
    @CsvSource({"0, PT1M", "'', PT1M", "1m30s, PT1M30S"})
    void readsTheTimeout(String given, Duration used) {
        assertThat(Rig.read(global("token=k, tenant-id=1, [Metadata], request-timeout=" + given))
                        .connection()
                        .transport()
                        .timeout())
                .isEqualTo(used);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            internal-network-name = 6f1c0e5a-9b7d-4c3e-8a2b-6d0f1e3c5a7b | is a network's ID
            public-network-name = 6f1c0e5a-9b7d-4c3e-8a2b-6d0f1e3c5a7b   | as InternalIPs
            internal-network-name =                                      | a network without a name
            public-network-name = ext\u00a0                              | the CCM takes public-network-name with
            internal-network-name = k8s                                  |
            public-network-name =                                        |
            """)
    void warnsOfWhatTheCcmWouldReadDifferentlyUnlessItStandsApart(String line, String words) {
        ConfFile shared = global("token=k, tenant-id=1, [Networking], " + line);
        ConfFile apart = global("token=k, tenant-id=1")
                .withSection("Networking", ConfFile.parse("own.conf", ("[Networking]\n" + line).getBytes(UTF_8)));
        Rig.read(shared);
        Rig.read(apart);

        assertThat(shared.warnings())
                .filteredOn(warning -> warning.message().endsWith("--networking-config."))
                .hasSize(words == null ? 0 : 1)
                .allSatisfy(warning -> assertThat(warning)
                        .asString()
                        .startsWith("cloud.conf:6: ")
                        .contains(words));
        assertThat(apart.warnings()).noneMatch(warning -> warning.message().contains("CCM"));
    }

    @Test
    void showsNoSecret() {
        ConfFile file = global(
                "token=hunter2, password=hunter2, trustee-password=hunter2, trust-id=r, application-credential-secret=hunter2");

        assertThat(Rig.read(file).toString() + file.effectiveSettings())
                .contains("trust-id")
                .doesNotContain("hunter2");
    }
}
