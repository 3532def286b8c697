package io.nodeaddr.aws;

import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.testkit.Clouds;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.ec2.Ec2Xml;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Instances that share a name with a Node, and are not its own. */
class AwsNamesakeTest extends Ec2Fixture {
    private final Machine worker = Machine.worker(0);

    @ParameterizedTest
    @CsvSource({
        "ip-192-168-0-2.ec2.internal, us-east-1",
        "ip-192-168-0-2.us-west-2.compute.internal, us-west-2",
        "ip-192-168-0-2.eu-west-10.compute.internal, eu-west-10",
        "ip-192-168-0-2.us-west-2.corp.example.com, us-west-2",
        "ip-192-168-0-2.us-west-2b.corp.example.com, us-west-2",
        "ID.us-west-2.compute.internal, us-west-2",
        "ID.ec2.internal, us-east-1"
    })
    void aNameInAnotherRegionTakesNoInstance(String name, String region) {
        NodeIdentity node = new NodeIdentity(name.replace("ID", Ec2Xml.instanceId(fake.add(worker))), "", "");

        assertMissing(node, "places the Node in " + region + ", so no instance in eu-west-1");
        assertThat(Clouds.find(connect(), List.of(node, named(worker), new NodeIdentity("ip-192-168-0-2", "", "")))
                        .get(node))
                .as("where another Node's name brings the instance into the reply")
                .isInstanceOf(Lookup.Missing.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ip-192-168-0-2.ec2.internal", "ip-192-168-0-2.us-east-1.compute.internal"})
    void usEast1HasTwoDomains(String name) {
        fake.add(worker);
        Cloud cloud = connect(fake.conf().replace("eu-west-1", "us-east-1"));

        assertThat(Clouds.find(cloud, new NodeIdentity(name, "", "")))
                .hasFieldOrPropertyWithValue("match", Lookup.Match.FIRST_LABEL);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ip-192-168-0-2.eu-west-1.compute.internal | aws:///eu-west-1b/ | demo  | true
            ip-192-168-0-2.eu-west-1.compute.internal | aws:////           | demo  | true
            ip-192-168-0-2.eu-west-1.compute.internal | aws:///us-west-2a/ | demo  | false
            ip-192-168-0-2.eu-west-1.compute.internal | aws:///eu-west-1b/ | other | false
            ip-192-168-0-2.corp.example.com           | aws:///eu-west-1b/ | demo  | false
            """)
    void anInstanceThatWasMadeAgainIsNamed(String name, String prefix, String cluster, boolean isNamed) {
        String replacement = Ec2Xml.instanceId(fake.add(fake.twinOf(worker)));
        rewrite("cluster/demo", "cluster/" + cluster);

        assertThat(Clouds.find(connect(), new NodeIdentity(name, prefix + Ec2Xml.instanceId(worker), "")))
                .isInstanceOfSatisfying(
                        Lookup.Missing.class,
                        missing -> assertThat(missing.replacement())
                                .isEqualTo(Optional.of(replacement).filter(id -> isNamed)));
    }
}
