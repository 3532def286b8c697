package io.nodeaddr.openstack;

import com.google.common.base.CaseFormat;
import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.cloud.http.Reply;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Each kind of request, and the messages for its failures. In lower case, these are the {@code operation} label of the
 * cloud call metric. No message has an ID, so that equal failures read the same.
 */
enum Operation {
    LOG_IN(Service.KEYSTONE, "a login", "/auth/tokens"),
    LIST_SERVERS(Service.NOVA, "os_compute_api:servers:detail", "/servers/detail"),
    GET_SERVER(Service.NOVA, "os_compute_api:servers:show", "/servers/"),
    GET_FLAVOR(Service.NOVA, "the reading of a flavor", "/flavors/"),
    LIST_PORTS(Service.NEUTRON, "get_port", "/ports"),
    LIST_FLOATING_IPS(Service.NEUTRON, "get_floatingip", "/floatingips"),
    LIST_NETWORKS(Service.NEUTRON, "get_network", "/networks"),
    LIST_SUBNETS(Service.NEUTRON, "get_subnet", "/subnets"),
    LIST_EXTENSIONS(Service.NEUTRON, "the list of extensions", "/extensions");

    private final Service service;
    private final String permission;
    private final String path;

    /**
     * @param permission the policy rule that guards it, or words for it where there is none
     * @param path below the service's root. One that ends in a slash takes an ID
     */
    Operation(Service service, String permission, String path) {
        this.service = service;
        this.permission = permission;
        this.path = path;
    }

    Service service() {
        return service;
    }

    String path() {
        return path;
    }

    /** The key under which a list comes back. */
    String collection() {
        return path.substring(1).replace("/detail", "");
    }

    String metric() {
        return name().toLowerCase(Locale.ROOT);
    }

    Cloud.Permission tried(boolean required, Runnable call) {
        return Cloud.Permission.tried(permission, required, call);
    }

    /** OpenStack4j's models give null for what a reply lacks, which must never be taken for an empty value. */
    <T> T required(String field, @Nullable T value) {
        if (value == null) {
            throw malformed(field);
        }
        return value;
    }

    <T> T parsed(String field, @Nullable String text, Function<String, Optional<T>> parser) {
        return parser.apply(required(field, text)).orElseThrow(() -> malformed(field));
    }

    CloudException malformed(String field) {
        return new CloudException(
                Kind.MALFORMED,
                "the reply of %s to %s has no valid %s. Check the URL, and any proxy in front of it."
                        .formatted(service, this, field));
    }

    CloudException refused(Reply reply) {
        if (reply.status() == 403) {
            return reply.failure(
                    "the policy of %s refused %s. Give the user the reader role on the project, and allow %s in any access rules."
                            .formatted(service, permission, this));
        }
        String url = service == Service.KEYSTONE ? "auth-url" : "its URL in the catalog";
        String advice = switch (reply.status()) {
            case 301, 302, 303, 307, 308 -> "Credentials never follow a redirect, so correct " + url + ".";
            case 401 ->
                "It refuses a new token. Check the application credential's access rules, and its link to Keystone.";
            case 404, 405 -> "Check " + url + ", and any proxy in front of it.";
            case 429 -> "If this lasts, raise its rate limit.";
            default -> "See its log, and that of any proxy in front of it.";
        };
        return reply.failure("the reply of %s to %s was HTTP %d. %s".formatted(service, this, reply.status(), advice));
    }

    @Override
    public String toString() {
        return (this == LOG_IN ? "POST " : "GET ") + path + (path.endsWith("/") ? "ID" : "");
    }

    enum Service {
        KEYSTONE,
        NOVA,
        NEUTRON;

        @Override
        public String toString() {
            return CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, name());
        }
    }
}
