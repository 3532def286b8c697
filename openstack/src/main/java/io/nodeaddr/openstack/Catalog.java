package io.nodeaddr.openstack;

import com.google.common.base.Strings;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.core.Text;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.openstack4j.model.identity.v3.Endpoint;
import org.openstack4j.model.identity.v3.Token;

/**
 * The endpoints that the settings choose from a token's catalog. OpenStack4j's own resolver never chooses again,
 * and sends calls to Keystone when nothing fits.
 *
 * @param nova the root of its API, without a final slash, as is {@code neutron}
 * @param region in words, such as {@code region "One"}, or empty if there is no choice of regions
 * @param isRegionGuessed whether there are several, and the settings name none
 */
record Catalog(String nova, String neutron, String region, boolean isRegionGuessed) {
    private static final Pattern OTHER_MAJOR_VERSION = Pattern.compile(".*/v(?!2\\b)[0-9]+(\\.[0-9]+)?(/.*)?");

    static Catalog of(Token token, Connection connection) {
        if (token.getCatalog() == null) {
            throw new CloudException(
                    Kind.REJECTED, "the login is for no project, so it has no catalog. Set tenant-id.");
        }
        List<Endpoint> neutrons = fitting(token, "network", connection);
        List<Endpoint> novas = fitting(token, "compute", connection);
        Endpoint nova = novas.get(0);
        String neutron = urlOf(neutrons.stream()
                .filter(each -> regionOf(each).equals(regionOf(nova)))
                .findFirst()
                .orElse(neutrons.get(0)));
        String region = describeRegion(connection.region(), novas);
        return new Catalog(
                urlOf(nova),
                neutron.endsWith("/v2.0") ? neutron : neutron + "/v2.0",
                region,
                connection.region().isEmpty() && !region.isEmpty());
    }

    String urlOf(Operation.Service service) {
        return service == Operation.Service.NOVA ? nova : neutron;
    }

    private static String describeRegion(String named, List<Endpoint> novas) {
        if (!named.isEmpty()) {
            return "region " + Text.quote(named);
        }
        List<String> regions = novas.stream()
                .map(Catalog::regionOf)
                .distinct()
                .map(Text::quote)
                .toList();
        return regions.size() == 1
                ? ""
                : "region %s (the first of %s in the catalog, since cloud.conf sets no region)"
                        .formatted(regions.get(0), Text.list(regions));
    }

    private static String urlOf(Endpoint endpoint) {
        return Operation.LOG_IN.required("url", endpoint.getUrl()).toString();
    }

    private static List<Endpoint> fitting(Token token, String type, Connection connection) {
        List<Endpoint> all = token.getCatalog().stream()
                .filter(service -> type.equals(service.getType()) && service.getEndpoints() != null)
                .<Endpoint>flatMap(service -> service.getEndpoints().stream())
                .sorted(Comparator.comparing(Catalog::isOfAnotherVersion))
                .toList();
        if (all.isEmpty()) {
            throw new CloudException(
                    Kind.REJECTED,
                    "the catalog has no %s service. Check that the login is for the cluster's project."
                            .formatted(type));
        }
        List<Endpoint> regional = connection.region().isEmpty()
                ? all
                : having(all, type, "region", connection.region(), Catalog::regionsOf);
        return having(
                regional,
                type,
                "os-endpoint-type",
                connection.endpointType().toString(),
                endpoint -> Stream.ofNullable(endpoint.getIface())
                        .map(facing -> facing.name().toLowerCase(Locale.ROOT)));
    }

    /** Both APIs are at version 2. Some catalogs still list a retired or experimental one first. */
    private static boolean isOfAnotherVersion(Endpoint endpoint) {
        return endpoint.getUrl() != null
                && OTHER_MAJOR_VERSION.matcher(endpoint.getUrl().getPath()).matches();
    }

    private static String regionOf(Endpoint endpoint) {
        return regionsOf(endpoint).findFirst().orElse("");
    }

    private static Stream<String> regionsOf(Endpoint endpoint) {
        return Stream.of(endpoint.getRegion(), endpoint.getRegionId()).filter(name -> !Strings.isNullOrEmpty(name));
    }

    /** The endpoints that have the value that a key asks for. If there is none, the error lists what there is. */
    private static List<Endpoint> having(
            List<Endpoint> endpoints,
            String type,
            String key,
            String wanted,
            Function<Endpoint, Stream<String>> values) {
        List<Endpoint> fitting = endpoints.stream()
                .filter(endpoint -> values.apply(endpoint).anyMatch(wanted::equals))
                .toList();
        if (fitting.isEmpty()) {
            throw new CloudException(
                    Kind.REJECTED,
                    "the catalog has no %s endpoint for %s %s. Set it to one of: %s."
                            .formatted(
                                    type,
                                    key,
                                    Text.quote(wanted),
                                    Text.list(endpoints.stream()
                                            .flatMap(values)
                                            .distinct()
                                            .sorted()
                                            .toList())));
        }
        return fitting;
    }
}
