package io.nodeaddr.controller.node;

import io.nodeaddr.controller.kube.Cluster;
import io.nodeaddr.controller.loop.Loop;
import java.util.function.Consumer;

/** Carries a watch's calls over to the loop, in order. */
public record LoopWatcher<T>(Loop loop, Consumer<T> onChange, Consumer<String> onDelete, Runnable onList)
        implements Cluster.Watcher<T> {
    @Override
    public void changed(T object) {
        loop.post(() -> onChange.accept(object));
    }

    @Override
    public void deleted(String name) {
        loop.post(() -> onDelete.accept(name));
    }

    @Override
    public void listed() {
        loop.post(onList);
    }
}
