package io.nodeaddr.cloud.http;

import com.google.common.net.HostAndPort;
import java.net.Authenticator;
import java.net.PasswordAuthentication;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The JDK's SOCKS client asks only the process's one authenticator, so that holds the login of every proxy. */
final class SocksAuthenticator extends Authenticator {
    private static final Map<HostAndPort, PasswordAuthentication> LOGINS = new ConcurrentHashMap<>();

    private SocksAuthenticator() {}

    static void register(HostAndPort proxy, String user, String password) {
        LOGINS.put(proxy, new PasswordAuthentication(user, password.toCharArray()));
        Authenticator.setDefault(new SocksAuthenticator());
    }

    @Override
    protected @Nullable PasswordAuthentication getPasswordAuthentication() {
        return "SOCKS5".equals(getRequestingProtocol())
                ? LOGINS.get(HostAndPort.fromParts(getRequestingHost(), getRequestingPort()))
                : null;
    }
}
