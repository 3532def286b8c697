package io.nodeaddr.controller;

import com.google.common.collect.Comparators;
import io.nodeaddr.controller.kube.Approval;
import io.nodeaddr.controller.kube.RequestView;
import io.nodeaddr.controller.loop.Alarm;
import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.controller.loop.Pace;
import io.nodeaddr.controller.node.LookupQueue;
import io.nodeaddr.controller.node.Nodes;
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

/** The serving certificate requests that wait, by Node. It has fresh facts fetched for each, at a bounded pace. */
final class PendingRequests {
    /** A kubelet waits only for its newest request, so the oldest ones of a flood can be let go. */
    private static final int MOST_FOR_A_NODE = 20;

    private static final int LOOKUP_BURST = 2;
    private static final Duration LOOKUP_INTERVAL = Duration.ofSeconds(5);

    private final Loop loop;
    private final Nodes nodes;
    private final LookupQueue lookups;
    private final Predicate<String> isOurs;
    private final AtomicInteger gauge;
    private final Map<String, Stamp> stamps = new HashMap<>();
    private final Map<String, Applicant> applicants = new HashMap<>();

    /** When each Node's newest approved request was made. A list brings requests in the order of their names. */
    private final Map<String, Instant> newestApproved = new HashMap<>();

    private final Map<String, Request> flawedUnreported = new HashMap<>();
    private long lastArrival;

    /** The gauge leaves out what nobody waits for: superseded requests, and those of Nodes that are not ours. */
    PendingRequests(Loop loop, Nodes nodes, LookupQueue lookups, Predicate<String> isOurs, AtomicInteger gauge) {
        this.loop = loop;
        this.nodes = nodes;
        this.lookups = lookups;
        this.isOurs = isOurs;
        this.gauge = gauge;
    }

    /** Replaces any request of that name. A flawed one is only counted. */
    Request add(RequestView view) {
        remove(view.name());
        Stamp stamp = new Stamp(ServingRequest.nodeNameOf(view.requester()), view.created(), ++lastArrival);
        Request request = new Request(view, stamp, lookups.lastTicket());
        stamps.put(view.name(), stamp);
        applicants.computeIfAbsent(stamp.node(), Applicant::new).add(request);
        if (view.sound().isEmpty() && !isOurs.test(stamp.node())) {
            flawedUnreported.put(stamp.node(), request);
        }
        return request;
    }

    void remove(String name) {
        Stamp stamp = stamps.remove(name);
        if (stamp != null) {
            flawedUnreported.computeIfPresent(stamp.node(), (node, last) -> last.stamp.equals(stamp) ? null : last);
            applicant(stamp.node()).ifPresent(applicant -> applicant.remove(stamp));
        }
    }

    void approved(Request request) {
        supersedeUpTo(request.stamp);
    }

    void approved(Approval approval) {
        Stamp unseen = new Stamp(ServingRequest.nodeNameOf(approval.requester()), approval.created(), 0);
        supersedeUpTo(stamps.getOrDefault(approval.name(), unseen));
    }

    /** Whether a newer request of its Node has been approved, so that no kubelet waits for this one. */
    boolean isSuperseded(Request request) {
        return applicant(request.node())
                .filter(applicant -> applicant.awaited.contains(request.stamp))
                .isEmpty();
    }

    /** The Node may have come into scope, or left it. */
    void recount(TrackedNode node) {
        if (node.isGone()) {
            newestApproved.remove(node.name());
        }
        applicant(node.name()).ifPresent(Applicant::recount);
    }

    /** The Node's newest sound requests. */
    Collection<Request> of(String node) {
        return applicant(node).map(applicant -> applicant.requests.values()).orElse(List.of());
    }

    /** Hands over, once, the last flawed request that came while the Node was not ours. */
    Optional<Request> takeFlawed(String node) {
        return Optional.ofNullable(flawedUnreported.remove(node));
    }

    /** Has fresh facts fetched, if the Node still has a request. */
    void askAgain(String node) {
        applicant(node).ifPresent(Applicant::ask);
    }

    private void supersedeUpTo(Stamp approved) {
        if (nodes.named(approved.node()).isPresent()) {
            newestApproved.merge(approved.node(), approved.created(), Comparators::max);
            applicant(approved.node()).ifPresent(applicant -> {
                applicant.awaited.headSet(approved).clear();
                applicant.recount();
            });
        }
    }

    private Optional<Applicant> applicant(String node) {
        return Optional.ofNullable(applicants.get(node));
    }

    /** A request's place among its Node's. Of those made in one second, the one that was seen last is the newest. */
    private record Stamp(String node, Instant created, long arrival) {
        static final Comparator<Stamp> OLDEST_FIRST =
                Comparator.comparing(Stamp::created).thenComparingLong(Stamp::arrival);
    }

    /** One version of a request, and how far it has come. */
    static final class Request {
        final RequestView view;
        private final Stamp stamp;

        /** Only an answer with a higher ticket is newer than the request. */
        final long ticket;

        String lastObjection = "";
        boolean sent;

        private Request(RequestView view, Stamp stamp, long ticket) {
            this.view = view;
            this.stamp = stamp;
            this.ticket = ticket;
        }

        String node() {
            return stamp.node();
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

    /** One Node's requests. Its own pace keeps a flood of them from becoming a flood of cloud calls. */
    private final class Applicant {
        final NavigableMap<Stamp, Request> requests = new TreeMap<>(Stamp.OLDEST_FIRST);
        final SortedSet<Stamp> awaited = new TreeSet<>(Stamp.OLDEST_FIRST);
        private final String node;
        private final Pace pace = new Pace(loop, LOOKUP_BURST, LOOKUP_INTERVAL);
        private final Alarm nextLookup = new Alarm(loop, this::ask);
        private final Alarm expiry = new Alarm(loop, this::expire);
        private int counted;

        Applicant(String node) {
            this.node = node;
        }

        void add(Request request) {
            if (!request.stamp.created().isBefore(newestApproved.getOrDefault(node, Instant.MIN))) {
                awaited.add(request.stamp);
            }
            recount();
            if (request.view.sound().isPresent()) {
                requests.put(request.stamp, request);
                if (requests.size() > MOST_FOR_A_NODE) {
                    requests.pollFirstEntry();
                }
                ask();
            }
        }

        void remove(Stamp stamp) {
            requests.remove(stamp);
            awaited.remove(stamp);
            recount();
        }

        /** The pace outlives the last request, so that a new one does not start with a full bucket. */
        void recount() {
            int count = isOurs.test(node) ? awaited.size() : 0;
            gauge.addAndGet(count - counted);
            counted = count;
            if (awaited.isEmpty()) {
                expiry.setIn(LOOKUP_INTERVAL.multipliedBy(LOOKUP_BURST));
            }
        }

        void ask() {
            if (requests.isEmpty()) {
                return;
            }
            if (pace.tryTake()) {
                nodes.named(node).filter(TrackedNode::isManaged).ifPresent(lookups::askNow);
            } else {
                nextLookup.setFor(pace.nextAt());
            }
        }

        private void expire() {
            if (requests.isEmpty() && awaited.isEmpty()) {
                applicants.remove(node, this);
            }
        }
    }
}
