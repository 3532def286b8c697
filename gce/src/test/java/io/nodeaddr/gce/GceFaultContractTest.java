package io.nodeaddr.gce;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.testkit.Clouds;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.Request;
import io.nodeaddr.testkit.contract.FaultContract;
import io.nodeaddr.testkit.gce.FakeGce;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

class GceFaultContractTest extends FaultContract {
    private volatile Instant now = Instant.now();

    @Override
    protected FakeCloud startFake() {
        return new FakeGce();
    }

    @Override
    protected Cloud connect(FakeCloud fake, Map<String, String> variables, Duration timeout) {
        return Clouds.connect(new GceProvider(timeout), fake.conf(), variables);
    }

    @Override
    protected Cloud connectWithRenewalDue(FakeCloud fake) {
        ConfFile file = ConfFile.parse("gce.conf", fake.conf().getBytes(UTF_8));
        GceConfig config = GceConfig.read(file, new Environment(fake.environment()), Duration.ofSeconds(20));
        Cloud cloud = new GceCloud(config, "", CloudCalls.unobserved(), () -> now);
        cloud.logIn();
        now = now.plus(Duration.ofMinutes(57));
        return cloud;
    }

    @Override
    protected Reply emptyPage(Request request, String cursor) {
        return Reply.json(200, Map.of("kind", "compute#instanceAggregatedList", "nextPageToken", cursor));
    }
}
