package io.nodeaddr.controller.csr;

import com.google.common.collect.Comparators;
import io.nodeaddr.controller.kube.Approval;
import io.nodeaddr.controller.kube.RequestView;
import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.controller.loop.Timer;
import io.nodeaddr.controller.loop.TokenBucket;
import io.nodeaddr.controller.node.LookupQueue;
import io.nodeaddr.controller.node.NodeStore;
import io.nodeaddr.controller.node.TrackedNode;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.cert.ServingRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** The pending serving certificate requests, by Node. Each new one starts a rate-limited look-up of its Node. */
final class PendingRequests {
    /** A kubelet waits only for its newest request, so the oldest ones of a flood can be dropped. */
    private static final int MAX_PER_NODE = 20;

    private static final int LOOKUP_BURST = 2;
    private static final Duration LOOKUP_INTERVAL = Duration.ofSeconds(5);

    private final Loop loop;
    private final NodeStore nodes;
    private final LookupQueue lookups;
    private final Predicate<String> isOurs;
    private final AtomicInteger gauge;
    private final Map<String, Position> positions = new HashMap<>();
    private final Map<String, NodeRequests> byNode = new HashMap<>();

    /** When each Node's newest approved request was made. It is kept because a list is sorted by name, not by age. */
    private final Map<String, Instant> newestApproved = new HashMap<>();

    private final Map<String, Request> flawedUnreported = new HashMap<>();
    private long lastSequence;

    /** The gauge leaves out what nobody waits for: superseded requests, and those of Nodes that are not ours. */
    PendingRequests(Loop loop, NodeStore nodes, LookupQueue lookups, Predicate<String> isOurs, AtomicInteger gauge) {
        this.loop = loop;
        this.nodes = nodes;
        this.lookups = lookups;
        this.isOurs = isOurs;
        this.gauge = gauge;
    }

    /** Replaces any request of that name. A flawed one is only counted. */
    Request add(RequestView view) {
        remove(view.name());
        Position position = new Position(ServingRequest.nodeNameOf(view.requester()), view.created(), ++lastSequence);
        Request request = new Request(view, position, lookups.latestGeneration());
        positions.put(view.name(), position);
        byNode.computeIfAbsent(position.node(), NodeRequests::new).add(request);
        if (view.sound().isEmpty() && !isOurs.test(position.node())) {
            flawedUnreported.put(position.node(), request);
        }
        return request;
    }

    void remove(String name) {
        Position position = positions.remove(name);
        if (position != null) {
            flawedUnreported.computeIfPresent(
                    position.node(), (node, last) -> last.position.equals(position) ? null : last);
            entry(position.node()).ifPresent(entry -> entry.remove(position));
        }
    }

    void approved(Request request) {
        supersedeUpTo(request.position);
    }

    void approved(Approval approval) {
        Position unseen = new Position(ServingRequest.nodeNameOf(approval.requester()), approval.created(), 0);
        supersedeUpTo(positions.getOrDefault(approval.name(), unseen));
    }

    /** Whether a newer request of its Node has been approved, so that no kubelet waits for this one. */
    boolean isSuperseded(Request request) {
        return entry(request.node())
                .filter(entry -> entry.awaited.contains(request.position))
                .isEmpty();
    }

    /** The Node may have come into scope, or left it. */
    void recount(TrackedNode node) {
        if (node.isGone()) {
            newestApproved.remove(node.name());
        }
        entry(node.name()).ifPresent(NodeRequests::recount);
    }

    /** The Node's newest sound requests. */
    Collection<Request> of(String node) {
        return entry(node).map(entry -> entry.requests.values()).orElse(List.of());
    }

    /** Removes and returns the last flawed request that arrived while the Node was not ours. */
    Optional<Request> takeFlawed(String node) {
        return Optional.ofNullable(flawedUnreported.remove(node));
    }

    /** Looks the Node up, if it still has a request. */
    void lookUpAgain(String node) {
        entry(node).ifPresent(NodeRequests::lookUp);
    }

    private void supersedeUpTo(Position approved) {
        if (nodes.named(approved.node()).isPresent()) {
            newestApproved.merge(approved.node(), approved.created(), Comparators::max);
            entry(approved.node()).ifPresent(entry -> {
                entry.awaited.headSet(approved).clear();
                entry.recount();
            });
        }
    }

    private Optional<NodeRequests> entry(String node) {
        return Optional.ofNullable(byNode.get(node));
    }

    /** A request's place among its Node's. Of those made in one second, the one that was seen last is the newest. */
    private record Position(String node, Instant created, long sequence) {
        static final Comparator<Position> OLDEST_FIRST =
                Comparator.comparing(Position::created).thenComparingLong(Position::sequence);
    }

    /** One version of a request, and the state of its approval. */
    static final class Request {
        final RequestView view;
        private final Position position;

        /** Only an answer with a higher generation is newer than the request. */
        final long generation;

        String lastObjection = "";
        boolean sent;

        private Request(RequestView view, Position position, long generation) {
            this.view = view;
            this.position = position;
            this.generation = generation;
        }

        String node() {
            return position.node();
        }

        ServingRequest content() {
            return view.sound().orElseThrow().request();
        }

        String describe() {
            return "certificate request %s of Node %s (DNS: %s; IP: %s)"
                    .formatted(
                            Text.quote(view.name()),
                            node(),
                            Text.list(content().dnsNames()),
                            Text.list(content().ips()));
        }
    }

    /** One Node's requests. Their own rate limit keeps a flood of them from becoming a flood of cloud calls. */
    private final class NodeRequests {
        final NavigableMap<Position, Request> requests = new TreeMap<>(Position.OLDEST_FIRST);
        final SortedSet<Position> awaited = new TreeSet<>(Position.OLDEST_FIRST);
        private final String node;
        private final TokenBucket rateLimit = new TokenBucket(loop, LOOKUP_BURST, LOOKUP_INTERVAL);
        private final Timer nextLookup = new Timer(loop, this::lookUp);
        private final Timer expiry = new Timer(loop, this::expire);
        private int counted;

        NodeRequests(String node) {
            this.node = node;
        }

        void add(Request request) {
            if (!request.position.created().isBefore(newestApproved.getOrDefault(node, Instant.MIN))) {
                awaited.add(request.position);
            }
            recount();
            if (request.view.sound().isPresent()) {
                requests.put(request.position, request);
                if (requests.size() > MAX_PER_NODE) {
                    requests.pollFirstEntry();
                }
                lookUp();
            }
        }

        void remove(Position position) {
            requests.remove(position);
            awaited.remove(position);
            recount();
        }

        /** Updates the gauge. An empty entry is kept for a while, so that a new request does not get a full bucket. */
        void recount() {
            int count = isOurs.test(node) ? awaited.size() : 0;
            gauge.addAndGet(count - counted);
            counted = count;
            if (awaited.isEmpty()) {
                expiry.setIn(LOOKUP_INTERVAL.multipliedBy(LOOKUP_BURST));
            }
        }

        void lookUp() {
            if (requests.isEmpty()) {
                return;
            }
            if (rateLimit.tryTake()) {
                nodes.named(node).filter(TrackedNode::isManaged).ifPresent(lookups::enqueue);
            } else {
                nextLookup.setFor(rateLimit.nextAt());
            }
        }

        private void expire() {
            if (requests.isEmpty() && awaited.isEmpty()) {
                byNode.remove(node, this);
            }
        }
    }
}
