package io.nodeaddr.controller.fake;

import com.google.common.collect.Comparators;
import io.nodeaddr.controller.kube.Cluster;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Stored objects of one kind, and an informer on them: it lags, keeps the order, and skips versions when it relists. */
public final class FakeWatch<T> {
    private final FakeLoop loop;
    private final Map<String, T> stored = new LinkedHashMap<>();
    private final Map<String, T> told = new LinkedHashMap<>();
    private Cluster.Watcher<T> watcher;
    private Duration lastDelivery = Duration.ZERO;
    private int connection;
    private boolean connected;

    FakeWatch(FakeLoop loop) {
        this.loop = loop;
    }

    public T get(String name) {
        return stored.get(name);
    }

    public List<T> all() {
        return List.copyOf(stored.values());
    }

    public void put(String name, T object) {
        stored.put(name, object);
        send(() -> tell(name, object));
    }

    public void delete(String name) {
        if (stored.remove(name) != null) {
            send(() -> tellDeleted(name));
        }
    }

    /** Drops what is under way, and reports only the newest version of each object after the pause. */
    public void relistAfter(Duration pause) {
        connected = false;
        int next = ++connection;
        loop.after(pause, () -> {
            if (next == connection) {
                connected = true;
                stored.forEach(this::tell);
                List.copyOf(told.keySet()).stream()
                        .filter(name -> !stored.containsKey(name))
                        .forEach(this::tellDeleted);
                watcher.listed();
            }
        });
    }

    void start(Cluster.Watcher<T> newWatcher) {
        watcher = newWatcher;
        told.clear();
        relistAfter(loop.randomDelay());
    }

    private void send(Runnable delivery) {
        if (connected) {
            int sentOn = connection;
            lastDelivery = Comparators.max(lastDelivery, loop.now().plus(loop.randomDelay()));
            loop.after(lastDelivery.minus(loop.now()), () -> {
                if (sentOn == connection) {
                    delivery.run();
                }
            });
        }
    }

    private void tell(String name, T object) {
        if (!object.equals(told.put(name, object))) {
            watcher.changed(object);
        }
    }

    private void tellDeleted(String name) {
        told.remove(name);
        watcher.deleted(name);
    }
}
