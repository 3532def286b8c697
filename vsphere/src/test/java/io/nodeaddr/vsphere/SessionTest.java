package io.nodeaddr.vsphere;

import static io.nodeaddr.testkit.Clouds.instanceOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.testkit.Clouds;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Reply;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SessionTest extends AgainstFakeVsphere {
    @ParameterizedTest
    @CsvSource({
        "1, FindAllByUuid",
        "1, guest.net",
        "20, CreateContainerView",
        "20, guest.net",
        "20, guestinfo.metadata",
        "1, tagging"
    })
    void aSessionThatEndsAfterAnyCallIsReplaced(int size, String call) {
        List<NodeIdentity> nodes = fleet(size);
        fake.pageSize(7);
        AtomicBoolean ended = new AtomicBoolean();
        fake.fault((request, reply) -> {
            if ((request.target() + request.body()).contains(call) && !ended.getAndSet(true)) {
                fake.endSessions();
            }
            return reply;
        });

        assertThat(Clouds.find(connect(), nodes).values()).allSatisfy(answer -> {
            assertThat(instanceOf(answer).nics()).hasSize(2);
            assertThat(instanceOf(answer).placement().zone()).isEqualTo("zone-a");
        });
        assertThat(ended).isTrue();
    }

    @Test
    void keepsOneSessionForEachApiAndEndsThem() {
        List<NodeIdentity> nodes = fleet(8);
        Cloud cloud = connect();
        Clouds.find(cloud, nodes);
        cloud.expireCaches();
        Clouds.find(cloud, nodes);
        assertThat(fake.sessions()).isEqualTo(2);

        cloud.close();

        assertThat(fake.sessions()).isZero();
    }

    @Test
    void aWrongPasswordIsTriedOnce() {
        Cloud cloud = connect(fake.conf().replace(FakeCloud.SECRET, "\"<wrong>&\""));
        List<NodeIdentity> nodes = fleet(20);

        Clouds.find(cloud, nodes);

        assertThat(causeOf(Clouds.find(cloud, nodes.get(0))))
                .contains("InvalidLogin", "password")
                .doesNotContain("wrong");
        assertThat(fake.requests())
                .filteredOn(request -> request.body().contains("<Login "))
                .hasSize(1);
    }

    @Test
    void aReplyWithADtdOrWithoutEndIsRefused() {
        NodeIdentity node = fleet(1).get(0);
        Cloud cloud = connect();
        List<UnaryOperator<String>> faults = List.of(
                body -> "<!DOCTYPE a [<!ENTITY name \"lab\">]>" + body.replace(">lab<", ">&name;<"),
                body -> "<a>".repeat(100_000),
                body -> body.replace("<soapenv:Body>", "<soapenv:Body>" + "<a/>".repeat(200_000)));
        for (UnaryOperator<String> fault : faults) {
            fake.fault((request, reply) ->
                    fake.isLogin(request) ? reply : Reply.of(200, "text/xml", fault.apply(reply.body())));
            assertThat(causeOf(Clouds.find(cloud, node))).contains("not what its API promises");
        }
    }

    @Test
    void aThumbprintMakesUpForIssuerAndName(@TempDir Path folder) throws Exception {
        String sha1 = HexFormat.ofDelimiter(":")
                .formatHex(MessageDigest.getInstance("SHA-1").digest(fake.certificate()));
        Path ca = Files.writeString(
                folder.resolve("ca.pem"),
                "-----BEGIN CERTIFICATE-----\n" + Base64.getMimeEncoder().encodeToString(fake.certificate())
                        + "\n-----END CERTIFICATE-----\n");
        String other = "thumbprint = " + "AB".repeat(20);

        assertThat(logInWith("thumbprint = " + sha1)).contains("8.0.2");
        assertThat(logInWith("insecure-flag = true")).contains("8.0.2");
        assertThatThrownBy(() -> logInWith("")).hasMessageContaining("not from a trusted CA");
        assertThatThrownBy(() -> logInWith(other)).hasMessageContaining("not from a trusted CA");
        assertThatThrownBy(() -> logInWith(other + "\nca-file = " + ca + ":" + ca))
                .hasMessageContaining("not valid for that host");
    }

    private String logInWith(String trust) {
        return connect(fake.conf().replace("thumbprint = " + fake.thumbprint(), trust))
                .logIn();
    }
}
