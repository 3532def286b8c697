package io.nodeaddr.app.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.nodeaddr.app.config.Configuration;
import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.controller.kube.ClusterException;
import io.nodeaddr.controller.kube.Event;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.openstack.FakeOpenStack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReloaderTest {
    private final FakeOpenStack fake = new FakeOpenStack();
    private final SimpleMeterRegistry registry = new SimpleMeterRegistry();
    private final List<String> adopted = new ArrayList<>();
    private final List<Event> events = new ArrayList<>();
    private final ManualLoop loop = new ManualLoop();
    private boolean clusterIsAway;

    @TempDir
    Path folder;

    @BeforeEach
    void start() throws IOException {
        write(
                "[Global]\nuse-clouds = true\nclouds-file = " + folder.resolve("clouds.yaml") + "\n" + fake.conf(),
                "k8s");
        Files.writeString(folder.resolve("clouds.yaml"), "clouds: {one: {interface: public}}");
        ConfigurationSource source = OpenStackSettings.in(folder.resolve("cloud.conf"));
        Configuration initial = source.reader().apply(new Environment(Map.of()));
        CloudCalls calls = new CloudCalls((operation, result, took) -> {}, Duration.ZERO);
        Cloud first = initial.connect(calls);
        Reloader reloader = new Reloader(
                loop,
                source,
                new Reloader.Connected(initial, first),
                calls,
                (cloud, policy) ->
                        adopted.add(policy.settings().internalNetworks().get(0).value()
                                + (cloud.equals(first) ? "" : " with a new client")),
                new ReloadReporter(loop, "CTL01", this::record, registry));
        reloader.start();
    }

    @AfterEach
    void stop() {
        fake.close();
    }

    @Test
    void newNetworkingNeedsNoLogin() throws IOException {
        loop.passSeconds(3);
        Path file = folder.resolve("cloud.conf");
        Files.writeString(file, Files.readString(file).replace("= k8s", "= storage"));
        loop.passSeconds(3);

        assertThat(adopted).containsExactly("storage");
        assertThat(fake.requests()).isEmpty();
    }

    @Test
    void aNamedFileIsFollowedToo() throws IOException {
        Files.writeString(folder.resolve("clouds.yaml"), "clouds: {one: {interface: internal}}");
        loop.passSeconds(3);

        assertThat(adopted).containsExactly("k8s with a new client");
    }

    @Test
    void aFileThatIsStillBeingWrittenIsNotTaken() throws IOException {
        write(fake.conf(), "stor");
        loop.passSeconds(1);
        write(fake.conf(), "storage");
        loop.passSeconds(3);

        assertThat(adopted).containsExactly("storage with a new client");
    }

    @Test
    void aBrokenOrMissingFileLeavesTheLastGoodOneInForce() throws IOException {
        write("[Global", "storage");
        loop.passSeconds(3);
        Files.delete(folder.resolve("cloud.conf"));
        loop.passSeconds(3);
        assertThat(adopted).isEmpty();
        assertThat(isUpToDate()).isFalse();

        write(fake.conf(), "storage");
        loop.passSeconds(3);
        assertThat(adopted).hasSize(1);
        assertThat(isUpToDate()).isTrue();
    }

    @Test
    void aWrongPasswordIsNotAdoptedAndIsTriedSlowly() throws IOException {
        write(fake.conf().replace(FakeCloud.SECRET, "mistyped"), "storage");
        loop.passSeconds(600);

        assertThat(adopted).isEmpty();
        assertThat(isUpToDate()).isFalse();
        assertThat(fake.requests()).hasSize(4);
    }

    @Test
    void newCredentialsAreAdoptedOnceTheCloudIsBack() throws IOException {
        fake.fault((request, reply) -> Reply.html(503, "down"));
        write(fake.conf(), "storage");
        loop.passSeconds(60);
        assertThat(adopted).isEmpty();

        fake.heal();
        loop.passSeconds(31);
        assertThat(adopted).containsExactly("storage with a new client");
    }

    @ParameterizedTest
    @ValueSource(ints = {400, 401, 403, 404})
    void everyRefusedLoginIsRepeatedSlowly(int status) throws IOException {
        fake.fault((request, reply) -> Reply.html(status, "no"));
        write(fake.conf(), "storage");
        loop.passSeconds(45);
        assertThat(fake.requests()).hasSize(1);

        loop.passSeconds(20);
        assertThat(fake.requests()).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {FakeCloud.SECRET, "mistyped"})
    void aCorrectedFileOvertakesALoginThatHangs(String firstPassword) throws IOException {
        loop.hangNextLogin();
        write(fake.conf().replace(FakeCloud.SECRET, firstPassword), "first");
        loop.passSeconds(3);
        write(fake.conf(), "second");
        loop.passSeconds(3);
        assertThat(adopted).containsExactly("second with a new client");

        loop.endHangingLogin();
        loop.passSeconds(600);
        assertThat(adopted).hasSize(1);
        assertThat(isUpToDate()).isTrue();
        assertThat(events).isEmpty();
        assertThat(fake.requests()).hasSize(2);
    }

    @Test
    void aFailedReloadIsOneWarningEventThatIsRefreshedWhileItLasts() throws IOException {
        write(fake.conf().replace(FakeCloud.SECRET, "mistyped"), "storage");
        loop.passSeconds(700);
        write(fake.conf(), "storage");
        loop.passSeconds(1300);

        assertThat(events).extracting(Event::count).containsExactly(1, 2);
        assertThat(events).allSatisfy(event -> {
            assertThat(event.subject()).isEqualTo(new Event.Subject("v1", "Node", "ctl01", "ctl01"));
            assertThat(event.warning()).isTrue();
            assertThat(event.reason()).isEqualTo("ReloadFailed");
            assertThat(event.message()).contains("do not log in").doesNotContain("mistyped");
        });
    }

    @Test
    void theEventOfAFileThatDoesNotParseWaitsForTheApiServer() throws IOException {
        clusterIsAway = true;
        write("[Global", "storage");
        loop.passSeconds(60);
        clusterIsAway = false;
        loop.passSeconds(20);

        assertThat(events).singleElement().extracting(Event::message).asString().contains("cloud.conf:1: ");
    }

    private void write(String global, String network) throws IOException {
        Files.writeString(folder.resolve("cloud.conf"), global + "\n[Networking]\ninternal-network-name = " + network);
    }

    private void record(Event event) {
        if (clusterIsAway) {
            throw new ClusterException(ClusterException.Kind.UNAVAILABLE, "away");
        }
        events.add(event);
    }

    private boolean isUpToDate() {
        return registry.get("nodeaddr.config.last.reload.successful").gauge().value() == 1;
    }
}
