package io.nodeaddr.openstack;

import static com.google.common.base.Strings.nullToEmpty;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIncludeProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonRootName;
import com.fasterxml.jackson.annotation.JsonSetter;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.cloud.lookup.Uuids;
import io.nodeaddr.core.model.IpAddress;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.openstack4j.openstack.compute.domain.NovaAddresses.NovaAddress;
import org.openstack4j.openstack.compute.domain.NovaFlavor;
import org.openstack4j.openstack.compute.domain.NovaServer;

/** OpenStack4j's server, with what that loses: the order of the NICs, the flavor's name, and some states. */
@JsonRootName("server") // not inherited, and without it a single server reads as all nulls
@JsonIncludeProperties({
    "id",
    "name",
    "status",
    "addresses",
    "flavor",
    "metadata",
    "accessIPv4",
    "accessIPv6",
    "OS-EXT-AZ:availability_zone"
})
final class Server extends NovaServer {
    private static final Set<String> GONE = Set.of("DELETED", "SOFT_DELETED");

    private @Nullable String state;
    private @Nullable List<CachedAddress> inOrder;
    private String flavorName = "";
    private Optional<Instant> readAt = Optional.empty();

    /** Empty before microversion 2.47. {@link #getFlavor} would make a request. */
    String flavorName() {
        return flavorName;
    }

    /** When Nova described it, by Nova's clock. Empty if the reply had no date. */
    public Optional<Instant> readAt() {
        return readAt;
    }

    public boolean isActive() {
        return "ACTIVE".equals(state);
    }

    /** Nova's cached view of the NICs, in the order of attachment. */
    public List<CachedAddress> cachedAddresses() {
        return requireNonNullElse(inOrder, List.of());
    }

    /** Empty if absent. */
    public String metadata(String key) {
        return metadata == null ? "" : nullToEmpty(metadata.get(key));
    }

    /** Throws {@link CloudException} if Nova does not describe it. */
    Optional<Server> unlessDeleted(Operation source, Optional<Instant> now) {
        if (GONE.contains(source.required("status", state))) {
            return Optional.empty();
        }
        if ("UNKNOWN".equals(state) && name == null) {
            throw new CloudException(
                    Kind.MALFORMED,
                    "the server's cell is down, so Nova cannot describe it. Tell the cloud's operator if this lasts.");
        }
        id = source.parsed("id", id, Uuids::parse);
        name = nullToEmpty(name);
        source.required("addresses", inOrder);
        readAt = now;
        return Optional.of(this);
    }

    @JsonSetter("status")
    void readState(@Nullable String text) {
        state = text;
    }

    @JsonSetter("flavor")
    void readFlavor(@Nullable EmbeddedFlavor embedded) {
        if (embedded != null) {
            flavor = embedded;
            flavorName = nullToEmpty(embedded.originalName);
        }
    }

    /** Jackson keeps the order of a map's keys, and reports what this throws as a reply of the wrong shape. */
    @JsonSetter("addresses")
    void readAddresses(Map<String, List<NovaAddress>> byNetwork) {
        List<CachedAddress> all = new ArrayList<>();
        byNetwork.forEach((network, entries) -> entries.forEach(entry -> all.add(new CachedAddress(
                network,
                nullToEmpty(entry.getMacAddr()).toLowerCase(Locale.ROOT),
                IpAddress.of(entry.getAddr()),
                "floating".equals(entry.getType())))));
        inOrder = all;
    }

    public record CachedAddress(String network, String mac, IpAddress ip, boolean floating) {}

    @JsonIncludeProperties({"id", "original_name"})
    static final class EmbeddedFlavor extends NovaFlavor {
        @JsonProperty("original_name")
        @Nullable
        String originalName;
    }
}
