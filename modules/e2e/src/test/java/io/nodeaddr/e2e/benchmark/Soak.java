package io.nodeaddr.e2e.benchmark;

import com.google.common.util.concurrent.Uninterruptibles;
import io.nodeaddr.e2e.rig.Replica;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Reply;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.UnaryOperator;

/** Replaces a Node each second while the cloud fails in one way after another, and prints the footprint each minute. */
final class Soak {
    private static final int SECONDS_OF_EACH_WEATHER = 6;
    private static final int MACHINES_WITH_AN_ADDRESS = 64_000;

    private final Site site;
    private final Queue<Machine> members;
    private final List<UnaryOperator<Reply>> weathers;
    private final Replica replica;
    private int replaced;

    Soak(Site site) {
        this.site = site;
        members = new ArrayDeque<>(site.workers);
        weathers = List.of(
                reply -> Reply.html(503, "Service Unavailable"),
                Site::slow,
                reply -> site.cloud.throttled().withHeader("Retry-After", "2"),
                Reply::truncated,
                reply -> reply.after(Duration.ofSeconds(45)),
                reply -> site.cloud.forbidden(),
                Site::slow,
                Site::slow,
                Site::slow);
        replica = site.run(site.lab.accounts().withRoles("controller"), "20s");
    }

    void run(Duration length) throws IOException {
        replica.awaitStatus("/readyz", 200);
        site.awaitRight(members);
        footprint().put("minute", 0).print();

        long start = System.nanoTime();
        for (int second = 1; second <= length.toSeconds(); second++) {
            // The cycle is shorter than a minute, so that faults meet sweeps and samples at ever other points.
            UnaryOperator<Reply> weather = weathers.get(second / SECONDS_OF_EACH_WEATHER % weathers.size());
            site.cloud.fault((request, reply) -> weather.apply(reply));
            replaceOldestNode();
            Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(second).minusNanos(System.nanoTime() - start));
            if (second % 60 == 0) {
                footprint().put("minute", second / 60).print();
                site.cloud.forgetRequests();
            }
        }

        site.cloud.fault((request, reply) -> Site.slow(reply));
        long healed = System.nanoTime();
        site.awaitRight(members);
        Duration catchingUp = Duration.ofNanos(System.nanoTime() - healed);
        site.probes().addTo(footprint().seconds("all_right_after", catchingUp)).print();
        replica.stop();
    }

    private void replaceOldestNode() {
        Machine oldest = members.remove();
        site.lab.nodes().delete(site.cloud.nodeName(oldest));
        site.cloud.remove(oldest);
        Machine next = site.worker((site.workers.size() + replaced++) % MACHINES_WITH_AN_ADDRESS);
        site.join(next);
        members.add(next);
    }

    private Figures footprint() throws IOException {
        Footprint footprint = new Footprint(replica.process().handle());
        return new Figures()
                .put("cloud", site.cloud.provider())
                .put("nodes_replaced", replaced)
                .mebibytes("rss", footprint.residentBytes())
                .mebibytes("live_heap", liveHeapBytes())
                .put("threads", footprint.threads())
                .put("open_files", footprint.openFiles())
                .seconds("cpu", footprint.cpu());
    }

    /** A histogram makes a full collection first. */
    private long liveHeapBytes() {
        Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
        String pid = String.valueOf(replica.process().handle().pid());
        return Footprint.number("^Total\\s+\\d+\\s+(\\d+)", site.lab.tool(jcmd, pid, "GC.class_histogram"));
    }
}
