package io.nodeaddr.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.dist.Unpacked.Result;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.azure.FakeAzure;
import io.nodeaddr.testkit.cloudstack.FakeCloudStack;
import io.nodeaddr.testkit.ec2.FakeEc2;
import io.nodeaddr.testkit.gce.FakeGce;
import io.nodeaddr.testkit.openstack.FakeOpenStack;
import io.nodeaddr.testkit.vsphere.FakeVsphere;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * On the class path of any other test, a test's library could stand in for one that the package lacks.
 */
class CloudsIT {
    private static Unpacked unpacked;

    @BeforeAll
    static void unpack(@TempDir Path folder) throws Exception {
        unpacked = Unpacked.in(folder);
    }

    @ParameterizedTest
    @ValueSource(
            classes = {
                FakeOpenStack.class,
                FakeEc2.class,
                FakeGce.class,
                FakeAzure.class,
                FakeVsphere.class,
                FakeCloudStack.class
            })
    void logsInAndReads(Class<? extends FakeCloud> kind, @TempDir Path folder) throws Exception {
        try (FakeCloud cloud = kind.getConstructor().newInstance()) {
            cloud.add(Machine.worker(1));

            Result result = unpacked.run(
                    cloud.environment(),
                    unpacked.file("bin/nodeaddr"),
                    "config",
                    "check",
                    "--connect",
                    "--cloud-provider=" + cloud.provider(),
                    "--cloud-config=" + Files.writeString(folder.resolve("cloud.conf"), cloud.conf()));

            assertThat(result.status()).as(result.output()).isZero();
            assertThat(cloud.requests()).anyMatch(request -> !cloud.isLogin(request));
        }
    }
}
