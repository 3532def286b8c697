package io.nodeaddr.cloudstack;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudProvider;
import io.nodeaddr.testkit.Clouds;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.cloudstack.FakeCloudStack;
import io.nodeaddr.testkit.contract.CloudContract;
import java.time.Duration;

class CloudStackContractTest extends CloudContract {
    @Override
    protected FakeCloud startFake() {
        return new FakeCloudStack();
    }

    @Override
    protected CloudProvider provider() {
        return new CloudStackProvider();
    }

    @Override
    protected Cloud connect(FakeCloud fake, Duration timeout) {
        return Clouds.connect(new CloudStackProvider(timeout), fake.conf(), fake.environment());
    }

    @Override
    protected boolean routesRanges() {
        return false;
    }
}
