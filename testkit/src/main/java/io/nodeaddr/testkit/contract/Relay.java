package io.nodeaddr.testkit.contract;

import io.nodeaddr.core.model.IpAddress;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A TCP relay in front of a fake cloud: a firewall that can forget its connections, or a proxy. */
final class Relay implements AutoCloseable {
    private final ServerSocket listener;
    private final URI target;
    private final Handshake greeting;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Socket> open = ConcurrentHashMap.newKeySet();
    private final Set<Socket> forgotten = ConcurrentHashMap.newKeySet();

    Relay(String address, String targetUrl, Handshake greeting) throws IOException {
        this.listener = new ServerSocket(0, 50, IpAddress.of(address).toInetAddress());
        this.target = URI.create(targetUrl);
        this.greeting = greeting;
        inBackground(() -> {
            while (!listener.isClosed()) {
                Socket client = listener.accept();
                open.add(client);
                inBackground(() -> serve(client));
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    /** Drops what the present connections send from now on, and tells neither side. Gives their number. */
    int forget() {
        forgotten.addAll(open);
        return forgotten.size();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : open) {
            socket.close();
        }
        threads.shutdownNow();
    }

    private void serve(Socket client) throws IOException {
        try (client;
                Socket near = greeting.with(client);
                Socket far = new Socket(target.getHost(), target.getPort())) {
            client.setTcpNoDelay(true);
            far.setTcpNoDelay(true);
            inBackground(() -> {
                far.getInputStream().transferTo(near.getOutputStream());
                if (!forgotten.contains(client)) {
                    client.close(); // or a connection that the cloud closed as idle would be taken for a forgotten one
                }
            });
            byte[] buffer = new byte[8192];
            for (int count = near.getInputStream().read(buffer);
                    count >= 0;
                    count = near.getInputStream().read(buffer)) {
                if (!forgotten.contains(client)) {
                    far.getOutputStream().write(buffer, 0, count);
                }
            }
        } finally {
            open.remove(client);
        }
    }

    private void inBackground(Work work) {
        threads.execute(() -> {
            try {
                work.run();
            } catch (IOException e) {
                // One side has hung up, which ends the relay's part.
            }
        });
    }

    /** A proxy's handshake with a client, before the relay passes its bytes on. */
    interface Handshake {
        Handshake NONE = client -> client;

        Socket with(Socket client) throws IOException;
    }

    private interface Work {
        void run() throws IOException;
    }
}
