package io.nodeaddr.openstack;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudProvider;
import io.nodeaddr.core.GoDuration;
import io.nodeaddr.testkit.Clouds;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.contract.CloudContract;
import io.nodeaddr.testkit.openstack.FakeOpenStack;
import java.time.Duration;

class OpenStackContractTest extends CloudContract {
    @Override
    protected FakeCloud startFake() {
        return new FakeOpenStack();
    }

    @Override
    protected CloudProvider provider() {
        return new OpenStackProvider();
    }

    @Override
    protected Cloud connect(FakeCloud fake, Duration timeout) {
        String conf = fake.conf() + "[Metadata]\nrequest-timeout = " + GoDuration.format(timeout) + "\n";
        return Clouds.connect(provider(), conf, fake.environment());
    }
}
