package io.nodeaddr.testkit.ec2;

import com.google.common.collect.Lists;
import com.google.common.xml.XmlEscapers;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Machine.Port;
import io.nodeaddr.testkit.Machine.Role;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.Request;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Machines as EC2 names and describes them. Nested lists come last first, since EC2 promises no order. */
public final class Ec2Xml {
    public static final String REGION = "eu-west-1";
    public static final String CLUSTER = "demo";
    public static final String VPC = "vpc-0123456789abcdef0";

    private static final String CONTENT_TYPE = "text/xml;charset=UTF-8";

    private Ec2Xml() {}

    public static String instanceId(Machine machine) {
        return id("i", machine.uuid());
    }

    public static String subnetId(String network) {
        return id("subnet", Machine.stableUuid("subnet", network));
    }

    public static String zone(Machine machine) {
        return REGION + machine.zone();
    }

    /** A machine with no IPv4 address on its first port has only its resource name. */
    public static String privateDnsName(Machine machine) {
        String address =
                machine.ports().isEmpty() ? "" : primaryIpv4(machine.ports().get(0));
        return (address.isEmpty() ? instanceId(machine) : "ip-" + address.replace('.', '-')) + "." + REGION
                + ".compute.internal";
    }

    /** One page. The token is empty on the last. */
    public static Reply listing(Request request, String set, List<String> items, String nextToken) {
        String body = "<%1$sResponse xmlns=\"http://ec2.amazonaws.com/doc/2016-11-15/\">%2$s</%1$sResponse>"
                .formatted(
                        request.first("Action"),
                        text("requestId", "1") + items(set, items.stream()) + text("nextToken", nextToken));
        return Reply.of(200, CONTENT_TYPE, body).listing(items.size());
    }

    public static Reply error(int status, String code, String message) {
        String errors = element("Errors", element("Error", text("Code", code) + text("Message", message)));
        return Reply.of(
                status,
                CONTENT_TYPE,
                element("Response", errors + text("RequestID", UUID.randomUUID().toString())));
    }

    public static String subnet(String network) {
        return text("subnetId", subnetId(network))
                + text("vpcId", VPC)
                + items("tagSet", Stream.of(tag("Name", network)));
    }

    public static String vpc(String id) {
        return text("vpcId", id) + items("tagSet", Stream.of(tag("Name", CLUSTER + "-vpc")));
    }

    public static String availabilityZone(String letter) {
        return text("zoneName", REGION + letter) + text("zoneId", "euw1-az" + (letter.charAt(0) - 'a' + 1));
    }

    public static String reservation(Machine machine) {
        return text("reservationId", id("r", machine.uuid())) + items("instancesSet", Stream.of(instance(machine)));
    }

    private static String instance(Machine machine) {
        List<Port> ports = machine.ports();
        String privateIp = ports.isEmpty() ? "" : primaryIpv4(ports.get(0));
        String publicIp = ports.isEmpty() ? "" : ports.get(0).publicAddresses().getOrDefault(privateIp, "");
        String publicName =
                publicIp.isEmpty() ? "" : "ec2-" + publicIp.replace('.', '-') + "." + REGION + ".compute.amazonaws.com";
        return text("instanceId", instanceId(machine))
                + element("instanceState", text("name", machine.running() ? "running" : "stopped"))
                + text("privateDnsName", privateDnsName(machine))
                + element("dnsName", publicName)
                + text("instanceType", "m5.large")
                + text("launchTime", "2026-01-01T00:00:00.000Z")
                + element("placement", text("availabilityZone", zone(machine)))
                + text("privateIpAddress", privateIp)
                + text("ipAddress", publicIp)
                + items(
                        "tagSet",
                        Stream.of(
                                tag("Name", machine.name()),
                                tag(FakeCloud.NAME_TAG, machine.companyName()),
                                tag("kubernetes.io/cluster/" + CLUSTER, "owned")))
                + items(
                        "networkInterfaceSet",
                        IntStream.range(0, ports.size()).mapToObj(back -> eni(machine, ports.size() - 1 - back)));
    }

    private static String eni(Machine machine, int index) {
        Port port = machine.ports().get(index);
        String primary = primaryIpv4(port);
        List<String> ipv6 = family(port.addresses(), true);
        return text("networkInterfaceId", id("eni", Machine.stableUuid(machine.uuid(), index)))
                + text("subnetId", subnetId(port.network()))
                + text("vpcId", VPC)
                + element("description", port.role() == Role.POD ? "aws-K8S-" + instanceId(machine) : "")
                + text("status", port.role() == Role.DOWN ? "detaching" : "in-use")
                + text("interfaceType", "interface")
                + text("privateIpAddress", primary)
                + element("attachment", text("deviceIndex", String.valueOf(index)) + text("networkCardIndex", "0"))
                + items(
                        "privateIpAddressesSet",
                        Lists.reverse(family(port.addresses(), false)).stream()
                                .map(ip -> text("privateIpAddress", ip)
                                        + text("primary", String.valueOf(ip.equals(primary)))
                                        + association(port, ip)))
                + items(
                        "ipv6AddressesSet",
                        Lists.reverse(ipv6).stream()
                                .map(ip -> text("ipv6Address", ip)
                                        + text("isPrimaryIpv6", String.valueOf(ip.equals(ipv6.get(0))))))
                + items("ipv4PrefixSet", family(port.routed(), false).stream().map(cidr -> text("ipv4Prefix", cidr)))
                + items("ipv6PrefixSet", family(port.routed(), true).stream().map(cidr -> text("ipv6Prefix", cidr)));
    }

    private static String association(Port port, String ip) {
        String bound = port.publicAddresses().get(ip);
        return bound == null ? "" : element("association", text("publicIp", bound));
    }

    private static String primaryIpv4(Port port) {
        return family(port.addresses(), false).stream().findFirst().orElse("");
    }

    private static List<String> family(List<String> addresses, boolean ipv6) {
        return addresses.stream()
                .filter(address -> address.contains(":") == ipv6)
                .toList();
    }

    private static String id(String prefix, UUID uuid) {
        return prefix + "-0"
                + HexFormat.of().toHexDigits(uuid.getMostSignificantBits() ^ uuid.getLeastSignificantBits());
    }

    private static String tag(String key, String value) {
        return text("key", key) + text("value", value);
    }

    private static String items(String set, Stream<String> items) {
        return element(set, items.map(item -> element("item", item)).collect(Collectors.joining()));
    }

    /** Left out if empty. */
    private static String text(String name, String value) {
        return value.isEmpty()
                ? ""
                : element(name, XmlEscapers.xmlContentEscaper().escape(value));
    }

    private static String element(String name, String xml) {
        return "<" + name + ">" + xml + "</" + name + ">";
    }
}
