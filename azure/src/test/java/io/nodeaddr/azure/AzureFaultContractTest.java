package io.nodeaddr.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.testkit.Clouds;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.Request;
import io.nodeaddr.testkit.azure.FakeAzure;
import io.nodeaddr.testkit.contract.FaultContract;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

class AzureFaultContractTest extends FaultContract {
    private volatile Instant now = Instant.now();

    @Override
    protected FakeCloud startFake() {
        return new FakeAzure();
    }

    @Override
    protected Cloud connect(FakeCloud fake, Map<String, String> variables, Duration timeout) {
        return Clouds.connect(new AzureProvider(timeout), fake.conf(), variables);
    }

    @Override
    protected Cloud connectWithRenewalDue(FakeCloud fake) {
        ConfFile file = ConfFile.open("azure.json", fake.conf().getBytes(UTF_8));
        AzureConfig config = AzureConfig.read(file, new Environment(fake.environment()), Duration.ofSeconds(20));
        Cloud cloud = new AzureCloud(config, "", CloudCalls.unobserved(), () -> now);
        cloud.logIn();
        now = now.plus(Duration.ofMinutes(57));
        return cloud;
    }

    @Override
    protected Reply emptyPage(Request request, String cursor) {
        String link = "https://management.invalid" + request.path() + "?api-version=1&$skiptoken=" + cursor;
        return Reply.json(200, Map.of("value", List.of(), "nextLink", link));
    }
}
