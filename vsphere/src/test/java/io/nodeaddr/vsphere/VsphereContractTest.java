package io.nodeaddr.vsphere;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudProvider;
import io.nodeaddr.testkit.Clouds;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.contract.CloudContract;
import io.nodeaddr.testkit.vsphere.FakeVsphere;
import java.time.Duration;

class VsphereContractTest extends CloudContract {
    @Override
    protected FakeCloud startFake() {
        return new FakeVsphere();
    }

    @Override
    protected CloudProvider provider() {
        return new VsphereProvider();
    }

    @Override
    protected Cloud connect(FakeCloud fake, Duration timeout) {
        return Clouds.connect(new VsphereProvider(timeout), fake.conf(), fake.environment());
    }

    @Override
    protected boolean routesRanges() {
        return false;
    }

    @Override
    protected boolean translatesAddresses() {
        return false;
    }

    /** Nine for the VMs, and thirteen for the zones, since the name of each tag takes a call. */
    @Override
    protected int mostCalls() {
        return 22;
    }
}
