package io.nodeaddr.aws;

import com.google.common.util.concurrent.Uninterruptibles;
import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.testkit.Clouds;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.Request;
import io.nodeaddr.testkit.contract.FaultContract;
import io.nodeaddr.testkit.ec2.Ec2Xml;
import io.nodeaddr.testkit.ec2.FakeEc2;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

class AwsFaultContractTest extends FaultContract {
    @Override
    protected FakeCloud startFake() {
        return new FakeEc2();
    }

    @Override
    protected Cloud connect(FakeCloud fake, Map<String, String> variables, Duration timeout) {
        return Clouds.connect(new AwsProvider(timeout), fake.conf(), variables);
    }

    /** Credentials with less than a minute left are due as soon as the pause between two logins has passed. */
    @Override
    protected Cloud connectWithRenewalDue(FakeCloud fake) {
        Map<String, String> variables = new HashMap<>(fake.environment());
        variables.put("AWS_ENDPOINT_URL_STS", fake.url());
        fake.fault((request, reply) ->
                fake.isLogin(request) ? Ec2Fixture.credentials(request, Duration.ofSeconds(50)) : reply);
        Cloud cloud = Clouds.connect(
                new AwsProvider(), fake.conf() + "[Global]\nRoleARN = arn:aws:iam::1:role/a\n", variables);
        cloud.logIn();
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(1100));
        return cloud;
    }

    @Override
    protected Reply emptyPage(Request request, String cursor) {
        return Ec2Xml.listing(request, "reservationSet", List.of(), cursor);
    }
}
