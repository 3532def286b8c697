package io.nodeaddr.cloudstack;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.testkit.Clouds;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.Request;
import io.nodeaddr.testkit.cloudstack.FakeCloudStack;
import io.nodeaddr.testkit.contract.FaultContract;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Assumptions;

class CloudStackFaultContractTest extends FaultContract {
    @Override
    protected FakeCloud startFake() {
        return new FakeCloudStack();
    }

    @Override
    protected Cloud connect(FakeCloud fake, Map<String, String> variables, Duration timeout) {
        return Clouds.connect(new CloudStackProvider(timeout), fake.conf(), variables);
    }

    @Override
    protected Cloud connectWithRenewalDue(FakeCloud fake) {
        return Assumptions.abort("CloudStack has no token: each request is signed.");
    }

    /** There is no cursor. A count that the pages never reach asks for the next one. */
    @Override
    protected Reply emptyPage(Request request, String cursor) {
        return Reply.json(200, Map.of("listvirtualmachinesresponse", Map.of("count", 7)));
    }
}
