package io.nodeaddr.metal.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nodeaddr.core.UserFacingException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IpProcessTest {
    @TempDir
    Path folder;

    @Test
    void passesArgumentsAsTheyAre() throws IOException {
        Ip ip = script("printf '<%s>' \"$@\"");

        assertThat(ip.run(List.of("dev", "a b;$HOME"))).isEqualTo("<dev><a b;$HOME>");
    }

    @Test
    void readsMoreThanAPipeHolds() throws IOException {
        Ip ip = script("head -c 300000 /dev/zero >&2; head -c 200000 /dev/zero");

        assertThat(ip.run(List.of())).hasSize(200_000);
    }

    @Test
    void saysWhatToInstall() {
        Ip missing = new IpProcess(folder.resolve("ip").toString());

        assertThatThrownBy(() -> missing.run(List.of("address")))
                .hasMessageStartingWith("Cannot run `ip`. Install iproute2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        BusyBox v1.35.0 multi-call binary.         | which has no -json. Install iproute2.
        Option "-json" is unknown, try "ip -help". | Install a newer iproute2.
        RTNETLINK answers: Operation not permitted | not permitted. Run it as root, or with CAP_NET_ADMIN.
        Error: ipv4: Address already assigned.     | `ip address` failed: Error: ipv4: Address already assigned.
        ''                                         | `ip address` failed: exit code 2.
        """)
    void explainsAFailure(String complaint, String ending) throws IOException {
        Ip ip = script("echo '" + complaint + "' >&2; exit 2");

        assertThatThrownBy(() -> ip.run(List.of("address")))
                .isInstanceOf(UserFacingException.class)
                .hasMessageEndingWith(ending);
    }

    private Ip script(String body) throws IOException {
        Path file = Files.writeString(folder.resolve("ip"), "#!/bin/sh\n" + body + "\n");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
        return new IpProcess(file.toString());
    }
}
