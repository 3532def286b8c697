package io.nodeaddr.app.pod;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import io.nodeaddr.app.Nodeaddr;
import io.nodeaddr.app.run.Logging;
import io.nodeaddr.app.terminal.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The entry point of the image's {@code nodeaddr} command, which {@code kubectl exec} starts beside the controller. */
public final class PodCommand {
    /** The controller is its container's first process. */
    private static final Path FIRST_PROCESS = Path.of("/proc/1/cmdline");

    private PodCommand() {}

    /** The image has no shell, so Java is the script's interpreter, and the first argument is the script's path. */
    public static void main(String[] scriptAndArguments) throws IOException {
        Logging.silence();
        Nodeaddr program = new Nodeaddr(System.getenv(), Terminal.ofProcess(System.getenv()));
        String firstProcess = new String(Files.readAllBytes(FIRST_PROCESS), UTF_8);
        ControllerFlags flags =
                new ControllerFlags(program, Splitter.on('\0').splitToList(firstProcess.replaceFirst("\0\\z", "")));

        List<String> arguments = List.of(scriptAndArguments).subList(1, scriptAndArguments.length);
        System.exit(program.execute(flags.addTo(arguments).toArray(String[]::new)));
    }
}
