package io.nodeaddr.vsphere;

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
import io.nodeaddr.testkit.vsphere.FakeVsphere;
import io.nodeaddr.testkit.vsphere.SoapApi;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

class VsphereFaultContractTest extends FaultContract {
    private volatile Instant now = Instant.now();

    @Override
    protected FakeCloud startFake() {
        return new FakeVsphere();
    }

    @Override
    protected Cloud connect(FakeCloud fake, Map<String, String> variables, Duration timeout) {
        return Clouds.connect(new VsphereProvider(timeout), fake.conf(), variables);
    }

    @Override
    protected Cloud connectWithRenewalDue(FakeCloud fake) {
        ConfFile file = ConfFile.parse("vsphere.conf", fake.conf().getBytes(UTF_8));
        Settings settings = Settings.read(file, new Environment(fake.environment()), Duration.ofSeconds(20));
        Cloud cloud = new VsphereCloud(settings, CloudCalls.unobserved(), () -> now);
        cloud.checkPermissions(); // logs in to both APIs
        now = now.plus(Duration.ofHours(23).plusMinutes(30));
        return cloud;
    }

    @Override
    protected Reply emptyPage(Request request, String cursor) {
        String method = request.body().replaceFirst(".*Body><(\\w+) .*", "$1");
        return SoapApi.response(
                method,
                method.equals("CreateContainerView")
                        ? "<returnval type=\"ContainerView\">view-1</returnval>"
                        : "<returnval><token>" + cursor + "</token></returnval>");
    }

    /** A request about one VM is a kilobyte already. */
    @Override
    protected int shortRequest() {
        return 2000;
    }
}
