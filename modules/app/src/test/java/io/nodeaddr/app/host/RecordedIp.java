package io.nodeaddr.app.host;

import io.nodeaddr.metal.host.Ip;
import io.nodeaddr.metal.host.IpProcess;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Answers from a file in {@code hosts/}, and notes the changes asked for. The files hold what iproute2 6.1 printed in a
 * network namespace, keyed by the option after -json, less the link details that are not read. The devices in
 * dummies.json were recorded as veths, and their kind changed, because that kernel had no dummy driver.
 */
final class RecordedIp implements Ip {
    final List<String> changes = new ArrayList<>();
    private final JsonNode recording;
    private final Set<Integer> failing;

    /** The changes with the numbers in {@code failing}, counted from 1, are refused. */
    RecordedIp(String host, Integer... failing) {
        try (InputStream file = RecordedIp.class.getResourceAsStream("/hosts/" + host + ".json")) {
            this.recording = JsonMapper.shared().readTree(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        this.failing = Set.of(failing);
    }

    @Override
    public String run(List<String> arguments) {
        if (arguments.get(0).equals("-json")) {
            return recording.required(arguments.get(1)).toString();
        }
        changes.add(String.join(" ", arguments));
        if (failing.contains(changes.size())) {
            throw IpProcess.failure(arguments, "RTNETLINK answers: No buffer space available\n");
        }
        return "";
    }
}
