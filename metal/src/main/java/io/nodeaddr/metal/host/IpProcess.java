package io.nodeaddr.metal.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.UserFacingException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** Runs {@code program}, which is looked up on the PATH. */
public record IpProcess(String program) implements Ip {
    /** Long enough to dump a full BGP table, short enough not to hold up a boot for good. */
    private static final int TIMEOUT_SECONDS = 60;

    @Override
    public String run(List<String> arguments) {
        Process process = start(arguments);
        try {
            Future<String> out = drain(process.getInputStream());
            Future<String> err = drain(process.getErrorStream());
            if (!process.waitFor(TIMEOUT_SECONDS, TimeUnit.SECONDS)) {
                throw failure(arguments, "no answer in " + TIMEOUT_SECONDS + " s");
            }
            if (process.exitValue() != 0) {
                throw failure(arguments, err.get().isBlank() ? "exit code " + process.exitValue() : err.get());
            }
            return out.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure(arguments, "interrupted");
        } catch (ExecutionException e) {
            throw failure(arguments, "its output could not be read");
        } finally {
            process.destroyForcibly();
        }
    }

    private Process start(List<String> arguments) {
        List<String> command = new ArrayList<>(List.of(program));
        command.addAll(arguments);
        try {
            return new ProcessBuilder(command).start();
        } catch (IOException e) {
            throw new UserFacingException(
                    "Cannot run `ip`. Install iproute2 (iproute on RHEL), or add its directory to the PATH.", e);
        }
    }

    /** On a thread of its own, because a full pipe would stop the process. */
    private static Future<String> drain(InputStream stream) {
        FutureTask<String> text = new FutureTask<>(() -> new String(stream.readAllBytes(), UTF_8));
        Thread reader = new Thread(text, "ip-output");
        reader.setDaemon(true);
        reader.start();
        return text;
    }

    public static UserFacingException failure(List<String> arguments, String complaint) {
        if (complaint.contains("BusyBox")) {
            return new UserFacingException("The `ip` on the PATH is BusyBox's, which has no -json. Install iproute2.");
        }
        String firstLine = complaint.strip().lines().findFirst().orElse("").replaceFirst("\\.$", "");
        String fix = "";
        if (complaint.contains("Operation not permitted")) {
            fix = " Run it as root, or with CAP_NET_ADMIN.";
        } else if (complaint.contains("\"-json\" is unknown")) {
            fix = " Install a newer iproute2.";
        }
        return new UserFacingException(
                Text.printable("%s failed: %s.%s".formatted(Ip.commandLine(arguments), firstLine, fix)));
    }
}
