package io.nodeaddr.openstack;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import io.nodeaddr.cloud.lookup.Pages;
import java.net.URLDecoder;
import java.util.Optional;
import org.openstack4j.openstack.common.GenericLink;

/**
 * Reads a page of any of Nova's and Neutron's lists. OpenStack4j's own list types drop the link to the next page, take
 * any object for an empty list, and fail on one malformed item.
 */
final class ListPage {
    private ListPage() {}

    /** Only the marker is taken from the link, so that the token goes to no other host. */
    static Pages.Page<JsonNode> of(Operation operation, JsonNode body) {
        JsonNode items = body.path(operation.collection());
        if (!items.isArray()) {
            throw operation.malformed("list of " + operation.collection());
        }
        String next = body.path(operation.collection() + "_links")
                .valueStream()
                .map(link -> Models.bind(operation, link, GenericLink.class))
                .filter(link -> operation.required("rel", link.getRel()).equals("next"))
                .findFirst()
                .map(link -> operation.parsed("href", link.getHref(), ListPage::markerOf))
                .orElse("");
        return new Pages.Page<>(items.valueStream().toList(), next);
    }

    private static Optional<String> markerOf(String link) {
        try {
            return Splitter.onPattern("[?&]")
                    .splitToStream(link)
                    .filter(parameter -> parameter.matches("marker=.+"))
                    .findFirst()
                    .map(parameter -> URLDecoder.decode(parameter.substring("marker=".length()), UTF_8));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }
}
