package io.nodeaddr.gce;

import static io.nodeaddr.testkit.Clouds.describe;
import static io.nodeaddr.testkit.Clouds.instanceOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.api.client.json.gson.GsonFactory;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Network;
import io.nodeaddr.core.model.Nic;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InstanceMapperTest {
    @Test
    void namesAndLabelsAreUpstreams() throws IOException {
        Instance instance = read("example.com:shop", "{'name': 'nic0', 'networkIP': '10.0.0.2'}");

        assertThat(instance.providerId()).isEqualTo("gce://example.com:shop/us-east1-b/web");
        assertThat(instance.placement())
                .isEqualTo(new Instance.Placement("custom-4-8192", "us-east1-b", "us-east1", Map.of()));
        assertThat(instance.names().published()).isEmpty();
        assertThat(instance.names().proven())
                .containsExactly(
                        "web",
                        "web.us-east1-b.c.shop.example.com.internal",
                        "web.c.shop.example.com.internal",
                        "www.shop.test");
    }

    @Test
    void aSharedNetworkAnswersToEachSpellingOfItsUrls() throws IOException {
        Network network = read("shop", """
                {'name': 'nic0', 'network': 'https://www.googleapis.com/compute/v1/projects/host/global/networks/vpc',
                 'subnetwork': 'https://www.googleapis.com/compute/v1/projects/host/regions/us-east1/subnetworks/nodes'}
                """).nics().get(0).network();

        assertThat(network.title()).isEqualTo("vpc");
        assertThat(network.names())
                .containsExactlyInAnyOrder(
                        "vpc",
                        "nodes",
                        "projects/host/global/networks/vpc",
                        "projects/host/regions/us-east1/subnetworks/nodes",
                        "https://www.googleapis.com/compute/v1/projects/host/global/networks/vpc",
                        "https://www.googleapis.com/compute/v1/projects/host/regions/us-east1/subnetworks/nodes",
                        "https://compute.googleapis.com/compute/v1/projects/host/global/networks/vpc",
                        "https://compute.googleapis.com/compute/v1/projects/host/regions/us-east1/subnetworks/nodes");
    }

    @Test
    void aDynamicNicSharesItsParentsIndex() throws IOException {
        Instance instance = read(
                "shop", "{'name': 'nic10'}, {'name': 'nic1.7', 'parentNicName': 'nic1', 'vlan': 7}, {'name': 'nic1'}");

        assertThat(instance.nicsAreIndexed()).isTrue();
        assertThat(instance.nics())
                .extracting(Nic::position, Nic::kind)
                .containsExactly(tuple(10, Nic.Kind.PLAIN), tuple(1, Nic.Kind.SUBPORT), tuple(1, Nic.Kind.PLAIN));
    }

    @Test
    void skipsAnEmptyNatAddressAndRoutesAliasRanges() throws IOException {
        Instance instance = read("shop", """
                {'name': 'nic0', 'networkIP': '10.0.0.2', 'accessConfigs': [{'type': 'ONE_TO_ONE_NAT'}, {'natIP': ''}],
                 'aliasIpRanges': [{'ipCidrRange': '10.4.0.0/24'}, {'ipCidrRange': '10.0.0.9'}],
                 'aliasIpv6Ranges': [{'ipCidrRange': 'fd20::/112'}]}
                """);

        assertThat(describe(instance))
                .containsExactly("10.0.0.2 routes 10.4.0.0/24 routes 10.0.0.9/32 routes fd20::/112");
    }

    @Test
    void anExternalIpv6AddressIsPrimaryOnlyWithoutAnInternalOne() throws IOException {
        Instance instance = read("shop", """
                {'name': 'nic0', 'ipv6AccessConfigs': [{'externalIpv6': '2001:db8:0:1:0:0:0:0'}]},
                {'name': 'nic1', 'ipv6AccessConfigs': [{'externalIpv6': '2001:db8::2'}], 'ipv6Address': 'fd20::2'}
                """);

        assertThat(instance.nics())
                .flatExtracting(Nic::addresses)
                .extracting(address -> address.ip() + " " + address.mark())
                .containsExactlyInAnyOrder("2001:db8:0:1:: PRIMARY", "2001:db8::2 SECONDARY", "fd20::2 PRIMARY");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
    'labels': {'fqdn': 'web-1'}                                                                 | web-1
    'labels': {'fqdn': 'web-1'}, 'metadata': {'items': [{'key': 'fqdn', 'value': 'a.example'}]} | a.example
    'labels': {'other': 'web-1'}, 'metadata': {}                                                | ""
    """)
    void aNameTagIsAMetadataItemOrElseALabel(String fields, String name) throws IOException {
        assertThat(read("shop", "{'name': 'nic0'}", fields).names().tagged()).isEqualTo(name);
    }

    private static Instance read(String project, String nics) throws IOException {
        return read(project, nics, "'labels': {}");
    }

    private static Instance read(String project, String nics, String more) throws IOException {
        String zone = "https://www.googleapis.com/compute/v1/projects/" + project + "/zones/us-east1-b";
        String json =
                "{'zone': '%s', 'machineType': '%s/machineTypes/custom-4-8192', 'hostname': 'www.shop.test', 'networkInterfaces': [%s], %s}"
                        .formatted(zone, zone, nics, more);
        var reply = GsonFactory.getDefaultInstance()
                .fromString(json.replace('\'', '"'), com.google.api.services.compute.model.Instance.class);
        return instanceOf(
                new InstanceMapper("fqdn").lookup(new InstanceRef("us-east1-b", "web"), reply, Lookup.Match.NAME));
    }
}
