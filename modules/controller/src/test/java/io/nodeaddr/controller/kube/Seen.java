package io.nodeaddr.controller.kube;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;

/** The names that a watcher has been told of, and not told to forget. */
final class Seen<T> implements Cluster.Watcher<T> {
    final List<String> names = new CopyOnWriteArrayList<>();
    final CountDownLatch listed = new CountDownLatch(1);
    private final Function<T, String> nameOf;

    Seen(Function<T, String> nameOf) {
        this.nameOf = nameOf;
    }

    @Override
    public void changed(T object) {
        names.add(nameOf.apply(object));
    }

    @Override
    public void deleted(String name) {
        names.remove(name);
    }

    @Override
    public void listed() {
        listed.countDown();
    }
}
