package io.nodeaddr.gce;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudProvider;
import io.nodeaddr.testkit.Clouds;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.contract.CloudContract;
import io.nodeaddr.testkit.gce.FakeGce;
import java.time.Duration;

class GceContractTest extends CloudContract {
    @Override
    protected FakeCloud startFake() {
        return new FakeGce();
    }

    @Override
    protected CloudProvider provider() {
        return new GceProvider();
    }

    @Override
    protected Cloud connect(FakeCloud fake, Duration timeout) {
        return Clouds.connect(new GceProvider(timeout), fake.conf(), fake.environment());
    }
}
