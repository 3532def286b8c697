package io.nodeaddr.controller.kube;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.nodeaddr.controller.kube.Cluster.Watcher;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Feeds a {@link Watcher} from an informer that never gives up. */
final class InformerFeed<R extends HasMetadata, V> implements ResourceEventHandler<R> {
    private static final Logger log = LoggerFactory.getLogger(InformerFeed.class);

    /** A watch is briefly down whenever it reconnects or relists, which is not an outage. */
    private static final int SECONDS_TO_OUTAGE = 10;

    private final KubeApi api;
    private final RbacRule rule;
    private final InformerSource<R> source;
    private final Watcher<V> watcher;
    private final Function<R, Optional<V>> toView;
    private final AtomicReference<String> lastFailure = new AtomicReference<>("");
    private volatile boolean live;

    /** An object that has no view counts as deleted. */
    InformerFeed(
            KubeApi api, RbacRule rule, InformerSource<R> source, Watcher<V> watcher, Function<R, Optional<V>> toView) {
        this.api = api;
        this.rule = rule;
        this.source = source;
        this.watcher = watcher;
        this.toView = toView;
    }

    void start(SharedIndexInformer<R> informer) {
        informer.removeNamespaceIndex()
                .addEventHandler(this)
                .exceptionHandler(this::logAndRetry)
                .start()
                .thenRun(() -> reportOutages(informer, 0));
    }

    /** True from the first watch on, except during an outage. */
    boolean isLive() {
        return live;
    }

    /** Polls the informer each second, since it reconnects silently. */
    private void reportOutages(SharedIndexInformer<R> informer, int secondsDown) {
        boolean watching = informer.isWatching();
        live = informer.isRunning() && (watching || secondsDown < SECONDS_TO_OUTAGE);
        if (watching) {
            lastFailure.set(""); // so that the same cause is logged again in the next outage
        }
        if (!informer.isRunning()) {
            return;
        } else if (!watching && secondsDown == SECONDS_TO_OUTAGE) {
            log.warn(
                    "Cannot {} any longer, and will keep trying. Check the API server, and that the role has {}.",
                    rule.action(),
                    rule.yaml());
            source.tryWatch(informer.lastSyncResourceVersion(), this::logCause);
        } else if (watching && secondsDown > SECONDS_TO_OUTAGE) {
            log.info("Can {} again.", rule.action());
        }
        CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS, Runnable::run)
                .execute(() -> reportOutages(informer, watching ? 0 : secondsDown + 1));
    }

    private boolean logAndRetry(boolean started, Throwable failure) {
        logCause(failure);
        return true;
    }

    private void logCause(Throwable failure) {
        String cause = api.explain(rule, failure).getMessage();
        if (!cause.equals(lastFailure.getAndSet(cause))) {
            log.warn("Cannot {}, and will keep trying: {}", rule.action(), cause);
        }
    }

    @Override
    public void onAdd(R resource) {
        toView.apply(resource).ifPresentOrElse(watcher::changed, () -> onDelete(resource, false));
    }

    @Override
    public void onUpdate(R former, R resource) {
        // A relist also reports the objects that have not changed.
        if (!former.getMetadata()
                .getResourceVersion()
                .equals(resource.getMetadata().getResourceVersion())) {
            onAdd(resource);
        }
    }

    @Override
    public void onDelete(R resource, boolean finalStateUnknown) {
        watcher.deleted(resource.getMetadata().getName());
    }

    @Override
    public void onList(String version, boolean empty) {
        watcher.listed();
    }
}
