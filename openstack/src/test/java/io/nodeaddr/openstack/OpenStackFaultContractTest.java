package io.nodeaddr.openstack;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.core.GoDuration;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.Request;
import io.nodeaddr.testkit.contract.FaultContract;
import io.nodeaddr.testkit.openstack.FakeOpenStack;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

class OpenStackFaultContractTest extends FaultContract {
    private volatile Instant now = Instant.now();

    @Override
    protected FakeCloud startFake() {
        return new FakeOpenStack();
    }

    @Override
    protected Cloud connect(FakeCloud fake, Map<String, String> variables, Duration timeout) {
        return Rig.connect(fake.conf() + "[Metadata]\nrequest-timeout = " + GoDuration.format(timeout), variables);
    }

    @Override
    protected Cloud connectWithRenewalDue(FakeCloud fake) {
        Cloud cloud = new OpenStackCloud(Rig.read(Rig.parse(fake.conf())), "", CloudCalls.unobserved(), () -> now);
        cloud.logIn();
        now = now.plus(Duration.ofMinutes(55));
        return cloud;
    }

    @Override
    protected Reply emptyPage(Request request, String cursor) {
        return Reply.json(
                200,
                Map.of(
                        "servers",
                        List.of(),
                        "servers_links",
                        List.of(Map.of("rel", "next", "href", "?marker=" + cursor))));
    }
}
