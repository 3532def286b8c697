package io.nodeaddr.gce;

import static com.google.common.base.Strings.nullToEmpty;
import static java.util.Objects.requireNonNullElse;

import com.google.api.services.compute.model.NetworkInterface;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.core.model.Network;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Derives the names of a network and subnetwork from their URLs, which takes no call. */
final class Networks {
    // Replies use the first host, and Google's documentation both.
    private static final List<String> BASES =
            List.of("https://www.googleapis.com/compute/v1/", "https://compute.googleapis.com/compute/v1/");

    private final Map<List<String>, Network> known = new ConcurrentHashMap<>();

    /** The networks that the project's instances are on, and all of the network project's if the login may list them. */
    Set<Network> list(ComputeApi api, String project, String networkProject) {
        Set<Network> networks = new LinkedHashSet<>();
        api.instances(project, List.of(), ComputeApi.FULL_PAGE, page -> {
            page.stream()
                    .flatMap(each -> Stream.ofNullable(each.instance().getNetworkInterfaces()))
                    .flatMap(List::stream)
                    .forEach(nic -> networks.add(of(nic)));
            return true;
        });
        try {
            for (var network : api.networks(networkProject)) {
                for (String subnetwork : requireNonNullElse(network.getSubnetworks(), List.of(""))) {
                    networks.add(of(nullToEmpty(network.getSelfLink()), subnetwork));
                }
            }
        } catch (CloudException e) {
            // The permission is optional, and the check of permissions reports it.
            if (e.kind() != Kind.FORBIDDEN && e.kind() != Kind.NOT_FOUND) {
                throw e;
            }
        }
        return networks;
    }

    Network of(NetworkInterface nic) {
        return of(nullToEmpty(nic.getNetwork()), nullToEmpty(nic.getSubnetwork()));
    }

    /** A legacy network has no subnetwork, and so an empty URL for it. */
    private Network of(String networkUrl, String subnetworkUrl) {
        return known.computeIfAbsent(
                List.of(networkUrl, subnetworkUrl),
                urls -> Network.named(Stream.concat(
                                urls.stream().map(Names::lastSegment),
                                urls.stream().flatMap(Networks::spellings))
                        .toArray(String[]::new)));
    }

    private static Stream<String> spellings(String url) {
        int start = url.indexOf("projects/");
        if (start < 0) {
            return Stream.of(url);
        }
        String partial = url.substring(start);
        return Stream.concat(Stream.of(partial, url), BASES.stream().map(base -> base + partial));
    }
}
