package io.nodeaddr.azure;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudProvider;
import io.nodeaddr.testkit.Clouds;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.azure.FakeAzure;
import io.nodeaddr.testkit.contract.CloudContract;
import java.time.Duration;

class AzureContractTest extends CloudContract {
    @Override
    protected FakeCloud startFake() {
        return new FakeAzure();
    }

    @Override
    protected CloudProvider provider() {
        return new AzureProvider();
    }

    @Override
    protected Cloud connect(FakeCloud fake, Duration timeout) {
        return Clouds.connect(new AzureProvider(timeout), fake.conf(), fake.environment());
    }
}
