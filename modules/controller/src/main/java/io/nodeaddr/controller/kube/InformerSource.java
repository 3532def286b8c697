package io.nodeaddr.controller.kube;

import io.fabric8.kubernetes.api.model.DefaultKubernetesResourceList;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ListMeta;
import io.fabric8.kubernetes.api.model.ListOptions;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import io.fabric8.kubernetes.client.dsl.Informable;
import io.fabric8.kubernetes.client.dsl.internal.AbstractWatchManager;
import io.fabric8.kubernetes.client.dsl.internal.BaseOperation;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import io.fabric8.kubernetes.client.informers.impl.DefaultSharedIndexInformer;
import io.fabric8.kubernetes.client.informers.impl.ListerWatcher;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Gives an informer fabric8's watch, and an {@link ApiList} in place of fabric8's list. fabric8 has no public way to
 * replace the list, hence its internal classes.
 */
final class InformerSource<R extends HasMetadata> implements ListerWatcher<R, DefaultKubernetesResourceList<R>> {
    private final KubeApi api;
    private final RbacRule rule;
    private final ApiList list;
    private final BaseOperation<R, ?, ?> watched;
    private final Supplier<ItemStore<R>> newStore;

    /** The list is collected in a new store, which may leave items out. */
    InformerSource(KubeApi api, RbacRule rule, ApiList list, Informable<R> watched, Supplier<ItemStore<R>> newStore) {
        this.api = api;
        this.rule = rule;
        this.list = list;
        this.watched = (BaseOperation<R, ?, ?>) watched;
        this.newStore = newStore;
    }

    /** Its handlers run on the thread that reads, so that no queue of events can build up. */
    SharedIndexInformer<R> informer() {
        SharedIndexInformer<R> informer = new DefaultSharedIndexInformer<>(watched.getType(), this, 0, Runnable::run);
        api.onClose(informer::stop);
        return informer;
    }

    @Override
    public CompletableFuture<DefaultKubernetesResourceList<R>> submitList(ListOptions options) {
        return CompletableFuture.supplyAsync(
                this::listAll, watched.getOperationContext().getExecutor());
    }

    private DefaultKubernetesResourceList<R> listAll() {
        ItemStore<R> items = newStore.get();
        ListMeta metadata = new ListMeta();
        try {
            metadata.setResourceVersion(
                    list.forEach(api, rule, watched.getType(), item -> items.put(items.getKey(item), item)));
        } catch (ClusterException e) {
            KubeApi.pause(e.retryAfter()); // the informer's own back-off may be shorter
            throw e;
        }
        DefaultKubernetesResourceList<R> all = new DefaultKubernetesResourceList<>();
        all.setMetadata(metadata);
        all.setItems(items.values().toList());
        return all;
    }

    @Override
    public CompletableFuture<AbstractWatchManager<R>> submitWatch(ListOptions options, Watcher<R> watcher) {
        return watched.submitWatch(options, watcher);
    }

    /** fabric8 reports why a watch cannot start, but not why it cannot resume. So this starts one to learn the cause. */
    void tryWatch(String version, Consumer<Throwable> onFailure) {
        Watcher<R> ignored = new Watcher<>() {
            @Override
            public void eventReceived(Action action, R resource) {}

            @Override
            public void onClose(WatcherException cause) {}
        };
        submitWatch(new ListOptionsBuilder().withResourceVersion(version).build(), ignored)
                .thenAccept(AbstractWatchManager::close)
                .exceptionally(failure -> {
                    onFailure.accept(failure);
                    return null;
                });
    }

    @Override
    public Long getLimit() {
        return (long) list.pageSize();
    }

    @Override
    public int getWatchReconnectInterval() {
        return watched.getWatchReconnectInterval();
    }

    @Override
    public String getApiEndpointPath() {
        return list.path();
    }

    @Override
    public Config getConfig() {
        return watched.getConfig();
    }
}
