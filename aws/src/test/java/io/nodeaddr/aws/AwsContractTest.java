package io.nodeaddr.aws;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudProvider;
import io.nodeaddr.testkit.Clouds;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.contract.CloudContract;
import io.nodeaddr.testkit.ec2.FakeEc2;
import java.time.Duration;

class AwsContractTest extends CloudContract {
    @Override
    protected FakeCloud startFake() {
        return new FakeEc2();
    }

    @Override
    protected CloudProvider provider() {
        return new AwsProvider();
    }

    @Override
    protected Cloud connect(FakeCloud fake, Duration timeout) {
        return Clouds.connect(new AwsProvider(timeout), fake.conf(), fake.environment());
    }
}
