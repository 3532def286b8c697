package io.nodeaddr.metal.host;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Strings;
import io.nodeaddr.core.config.ConfFile;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeIpTest {
    /** The columns are the situation, the host, the API server, the settings, the earlier answer and the answer. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            the default route            | NAT eth1 10.1.0.5/24                                        |            |  |  | 10.0.2.15
            the API server's subnet      | NAT eth1 10.1.0.5/24                                        | 10.1.0.1   |  |  | 10.1.0.5
            a route to it                | NAT eth1 10.1.0.5/24; route 10.50.0.0/16 eth1               | 10.50.0.1  |  |  | 10.1.0.5
            the longest route to it      | NAT route 10.0.0.0/8 eth0; wg0 10.9.0.5/32; route 10.9.0.0/24 wg0 | 10.9.0.1 | | | 10.9.0.5
            that route's source          | NAT lo 10.7.0.5/32; eth1 10.1.0.5/31; route 10.50.0.0/16 eth1 10.7.0.5 | 10.50.0.1 | | | 10.7.0.5
            half a default route         | NAT tun0 10.8.0.2/24; route 0.0.0.0/1 tun0                  | 10.50.0.1  |  |  | 10.0.2.15
            kube-vip                     | NAT eth1 10.1.0.1/32 10.1.0.5/24                            | 10.1.0.1   |  |  | 10.1.0.5
            keepalived                   | NAT eth1 10.1.0.5/24 10.1.0.1/24:secondary                  | 10.1.0.1   |  |  | 10.1.0.5
            keepalived with a macvlan    | NAT vrrp.51 10.1.0.1/24; eth1 10.1.0.5/24                   | 10.1.0.1   |  |  | 10.1.0.5
            another service's virtual IP | NAT eth1 10.1.0.5/24 10.1.0.2/24:secondary                  | 10.1.0.5   |  |  | 10.1.0.5
            a virtual IP as the source   | eth0 10.1.0.2/32 10.1.0.5/24; route default eth0 10.1.0.2   |            |  |  | 10.1.0.5
            a virtual IP on lo           | NAT lo 10.1.0.1/32; eth1 10.1.0.5/24                        | 10.1.0.1   |  |  | 10.1.0.5
            one of another subnet        | NAT lo 10.99.0.1/32                                         | 10.99.0.1  |  |  | 10.0.2.15
            one with no default route    | lo 10.1.0.1/32; eth0 10.1.0.5/24                            |            |  |  | 10.1.0.5
            an anycast address on lo     | lo 10.99.0.1/32 10.7.0.5/32; eth0 169.254.0.2/16; route default eth0 | 10.99.0.1 | | | 10.7.0.5
            a routed API server          | lo 10.7.0.5/32; eth0 169.254.0.2/16; route default eth0     | 10.7.0.5   |  |  | 10.7.0.5
            a floating IP                | eth0 203.0.113.5/32 198.51.100.1/32; route default eth0     | 198.51.100.1 | | | 203.0.113.5
            the API server in a VPN      | NAT tailscale0 100.64.0.7/32                                | 100.64.0.7 |  |  | 100.64.0.7
            a copy on kube-ipvs0         | eth0 10.1.0.5/24; kube-ipvs0 10.1.0.5/32                    | 10.1.0.5   |  |  | 10.1.0.5
            a device by wildcard         | NAT tailscale0 100.64.0.7/32            | 10.0.2.1 | internal-network-name = tail*  |  | 100.64.0.7
            a container device by name   | NAT                                     |          | internal-network-name = docker0 | | 172.17.0.1
            never by range               | NAT eth1 172.20.0.5/24                  |          | internal-cidr = 172.16.0.0/12  |  | 172.20.0.5
            or with the default route    | cni0 10.1.0.5/24; route default cni0; eth1 10.2.0.5/24      |            |  |  | 10.1.0.5
            an excluded range            | NAT eth1 10.1.0.5/24                    |          | exclude-cidr = 10.0.2.0/24     |  | 10.1.0.5
            the earlier answer           | NAT eth1 10.1.0.5/24                    |          |  | 10.1.0.5  | 10.1.0.5
            which the API server beats   | NAT eth1 10.1.0.5/24                    | 10.1.0.1 |  | 10.0.2.15 | 10.1.0.5
            and which may be gone        | NAT eth1 10.1.0.5/24                    |          |  | 10.3.0.5  | 10.0.2.15
            an earlier DHCPv6 lease      | eth0 fd01::9/64 fd01::5/128             | fd01::1  |  | fd01::5   | fd01::5
            the API server's family      | NAT eth1 10.1.0.5/24 fd01::5/64         | fd01::1  |  |           | fd01::5
            IPv6 alone                   | eth0 fd01::2/64:temporary fd01::3/64:deprecated fd01::4/64:tentative fd01::5/64 | | | | fd01::5
            a pair on one device         | eth0 10.0.2.15/24 fd00::5/64; route default eth0; eth1 10.1.0.5/24 fd01::5/64 | 10.1.0.1 | ip-families = ipv6,ipv4 | | fd01::5,10.1.0.5
            one address, whatever is kept | NAT eth1 10.1.0.5/24                   |          | secondary-addresses = keep | | 10.0.2.15
            a device that is down        | NAT eth1 down 10.1.0.5/24; eth2 unplugged 10.1.0.6/24       | 10.1.0.1   |  |  | 10.0.2.15
            the only device              | docker0 172.17.0.1/16; flannel.1 10.244.0.0/32; eth0 10.1.0.5/24 |       |  |  | 10.1.0.5
            no half of a pair            | NAT                                     |          | ip-families = ipv4,ipv6        |  |
            no other family              | NAT                                     | fd01::1  |                                |  |
            no match                     | NAT                                     |          | internal-network-name = bond0  |  |
            no toss-up                   | eth0 10.1.0.5/24; eth1 10.2.0.5/24 fd01::5/64               |            |  |  |
            """)
    void chooses(String situation, String host, String apiServer, String settings, String earlier, String expected) {
        NodeIp answer =
                NodeIp.choose(new FakeIp(host).facts(apiServer), FakeIp.settings(settings), FakeIp.ips(earlier));

        assertThat(answer.value()).as(situation).isEqualTo(Strings.nullToEmpty(expected));
        assertThat(answer.problem().isPresent()).isEqualTo(expected == null);
    }

    /** The earlier answer was on eth1. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            a first lease is late        | NAT eth1                          | 10.1.0.1 |          | waits | 10.0.2.15
            and has come                 | NAT eth1 10.1.0.5/24; eth2        | 10.1.0.1 |          |       | 10.1.0.5
            IPv6 came before it          | eth1 fd01::5/64                   |          |          | waits | fd01::5
            no device could get one      | NAT eth1 port; eth2 down; cali12  |          |          |       | 10.0.2.15
            a renewal is late            | NAT eth1                          | 10.1.0.1 | 10.1.0.5 | waits |
            the cable is out             | NAT eth1 unplugged 10.1.0.5/24    |          | 10.1.0.5 | waits |
            only the virtual IP is left  | NAT eth1 10.1.0.1/32              | 10.1.0.1 | 10.1.0.5 | waits |
            the lease is a new one       | NAT eth1 10.1.0.6/24              | 10.1.0.1 | 10.1.0.5 |       | 10.1.0.6
            the device is gone           | NAT                               | 10.1.0.1 | 10.1.0.5 | waits |
            another has taken its place  | NAT eth2 10.1.0.6/24              | 10.1.0.1 | 10.1.0.5 | waits | 10.1.0.6
            a spare NIC is awaited once  | NAT eth1 10.1.0.5/24; eth2        |          | 10.1.0.5 |       | 10.1.0.5
            """)
    void waits(String situation, String host, String apiServer, String earlier, String waits, String atLast) {
        HostFacts facts = new FakeIp(host).facts(apiServer);
        NodeIp answer = NodeIp.choose(facts, ConfFile.empty(), FakeIp.ips(earlier));

        LateAddresses late = new LateAddresses(
                facts, answer, new NodeIpFile.Earlier(FakeIp.ips(earlier), earlier == null ? "" : "eth1"));

        assertThat(late.areExpected()).as(situation).isEqualTo(waits != null);
        assertThat(late.finalAnswer().value()).isEqualTo(Strings.nullToEmpty(atLast));
    }
}
