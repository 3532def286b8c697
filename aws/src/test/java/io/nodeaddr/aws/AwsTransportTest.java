package io.nodeaddr.aws;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.client.WireMock;
import com.github.tomakehurst.wiremock.core.WireMockConfiguration;
import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.Request;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AwsTransportTest extends Ec2Fixture {
    private static final String PASSWORD = "changeit";

    @Test
    void trustsTheCaBundle(@TempDir Path folder) throws Exception {
        String keys = folder.resolve("keys.p12").toString();
        String bundle = folder.resolve("ca.pem").toString();
        keytool(keys, "-genkeypair", "-keyalg", "EC", "-dname", "CN=ec2", "-ext", "san=ip:127.0.0.1");
        keytool(keys, "-exportcert", "-rfc", "-file", bundle);
        WireMockServer tls = new WireMockServer(WireMockConfiguration.options()
                .bindAddress("127.0.0.1")
                .httpDisabled(true)
                .dynamicHttpsPort()
                .keystoreType("PKCS12")
                .keystorePath(keys)
                .keystorePassword(PASSWORD)
                .keyManagerPassword(PASSWORD));
        tls.start();
        try {
            tls.stubFor(WireMock.post("/")
                    .willReturn(WireMock.okXml(
                            "<DescribeInstancesResponse><reservationSet/></DescribeInstancesResponse>")));
            String conf = fake.conf().replace(fake.url(), "https://127.0.0.1:" + tls.httpsPort());
            assertThatThrownBy(connect(conf)::logIn)
                    .hasMessageContaining("is not from a trusted CA")
                    .hasMessageContaining("AWS_CA_BUNDLE");

            variables.put("AWS_CA_BUNDLE", bundle);

            assertThat(connect(conf).logIn()).startsWith("EC2 in eu-west-1");
        } finally {
            tls.stop();
        }
    }

    @Test
    void theTimeoutCoversABodyThatTrickles() {
        WireMockServer slow = new WireMockServer(WireMockConfiguration.options()
                .bindAddress("127.0.0.1")
                .dynamicPort()
                .gzipDisabled(true));
        slow.start();
        try {
            String body =
                    "<DescribeInstancesResponse>" + " ".repeat(500) + "<reservationSet/></DescribeInstancesResponse>";
            slow.stubFor(WireMock.post("/").willReturn(WireMock.okXml(body).withChunkedDribbleDelay(50, 5000)));

            assertThatThrownBy(
                            connect(
                                    fake.conf().replace(fake.url(), "http://127.0.0.1:" + slow.port()),
                                    Duration.ofSeconds(1))::logIn)
                    .hasMessageContainingAll("no whole reply came from EC2", "within 1s");
        } finally {
            slow.stop();
        }
    }

    @Test
    void followsNoRedirect() {
        fake.fault((request, reply) -> Reply.html(302, "Found").withHeader("Location", fake.url() + "/elsewhere"));

        assertThatThrownBy(connect()::logIn).hasMessageContaining("HTTP 302 and no AWS error code");
        assertThat(fake.requests()).hasSize(1);
    }

    @Test
    void keepsThePathOfAnOverride() {
        connect(fake.conf().replace(fake.url(), fake.url() + "/services/compute"))
                .logIn();

        assertThat(fake.requests())
                .singleElement()
                .extracting(Request::path)
                .asString()
                .matches("/services/compute/?");
    }

    @Test
    void namesAnEndpointThatIsDown() {
        Cloud cloud = connect();
        String address = URI.create(fake.url()).getAuthority();
        fake.close();

        assertThatThrownBy(cloud::logIn)
                .hasMessageStartingWith("connecting to EC2 in eu-west-1 at " + address + " failed");
    }

    private static void keytool(String keys, String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString()));
        command.addAll(List.of(arguments));
        command.addAll(List.of("-keystore", keys, "-storepass", PASSWORD));
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    }
}
