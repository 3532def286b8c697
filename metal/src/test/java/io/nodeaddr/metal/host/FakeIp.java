package io.nodeaddr.metal.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.IpAddress;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A host in a line of text. Each part is a device, as in {@code eth0 10.0.0.5/24 10.0.0.9/24:secondary}, or a route, as in
 * {@code route default eth0 [SOURCE]}. The word {@code down}, {@code unplugged} or {@code port} describes its device.
 */
record FakeIp(String text) implements Ip {
    static final String NAT = "eth0 10.0.2.15/24; route default eth0; docker0 172.17.0.1/16; kube-ipvs0 10.96.0.1/32;";

    HostFacts facts(String apiServer) {
        return HostFacts.read(this, ips(apiServer));
    }

    static List<IpAddress> ips(String list) {
        return words(Strings.nullToEmpty(list).replace(',', ' ')).stream()
                .map(IpAddress::of)
                .toList();
    }

    static ConfFile settings(String keys) {
        return ConfFile.parse(
                "networking.conf", ("[Networking]\n" + Strings.nullToEmpty(keys).replace(';', '\n')).getBytes(UTF_8));
    }

    @Override
    public String run(List<String> arguments) {
        ArrayNode reply = JsonMapper.shared().createArrayNode();
        for (String part : Splitter.on(';').trimResults().omitEmptyStrings().split(text.replace("NAT", NAT))) {
            List<String> words = words(part);
            boolean isRoute = words.get(0).equals("route");
            if (!isRoute && arguments.contains("address")) {
                addDevice(reply.addObject(), words);
            } else if (isRoute && arguments.contains("-4") && covers(words.get(1), arguments)) {
                reply.addObject()
                        .put("dst", words.get(1))
                        .put("dev", words.get(2))
                        .put("prefsrc", words.size() > 3 ? words.get(3) : "");
            }
        }
        return reply.toString();
    }

    private static boolean covers(String range, List<String> arguments) {
        int match = arguments.indexOf("match");
        return range.equals("default")
                || (match >= 0 && Cidr.of(range).contains(IpAddress.of(arguments.get(match + 1))));
    }

    private static void addDevice(ObjectNode device, List<String> words) {
        device.put("ifname", words.get(0)).put("master", words.contains("port") ? "bond0" : "");
        device.putArray("flags")
                .add(words.contains("down") ? "" : "UP")
                .add(words.contains("unplugged") ? "NO-CARRIER" : "")
                .add(words.get(0).equals("lo") ? "LOOPBACK" : "");
        ArrayNode addresses = device.putArray("addr_info");
        for (String word : words) {
            Matcher parts = Pattern.compile("(.*)/(\\d+):?(.*)").matcher(word);
            if (parts.matches()) {
                addresses
                        .addObject()
                        .put("local", parts.group(1))
                        .put("prefixlen", Integer.parseInt(parts.group(2)))
                        .put("scope", "global")
                        .put(parts.group(3), true);
            }
        }
    }

    private static List<String> words(String text) {
        return Splitter.on(' ').omitEmptyStrings().splitToList(text);
    }
}
