package io.nodeaddr.testkit.vsphere;

import com.google.common.collect.Table;
import com.google.common.hash.Hashing;
import com.google.common.net.HostAndPort;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.Request;
import io.nodeaddr.testkit.contract.TlsFront;
import java.net.URI;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A vCenter with the datacenter {@code lab}, over HTTPS. Each zone is a tagged host, and the datacenter has the region's
 * tag. A port's addresses are the guest's report, in its order, and may carry a prefix length. A {@code POD} port exists
 * in the guest alone.
 */
public final class FakeVsphere extends FakeCloud {
    public static final String USER = "nodeaddr@vsphere.local";

    private final TlsFront front = new TlsFront(url());
    private final Inventory inventory = new Inventory(machines(), this::machine);
    private final SoapApi soap = new SoapApi(inventory, USER, SECRET);
    private final TagsApi tags = new TagsApi(USER, SECRET);

    public FakeVsphere() {
        standBehind(front.url());
    }

    @Override
    public String provider() {
        return "vsphere";
    }

    @Override
    public String conf() {
        HostAndPort server = HostAndPort.fromString(URI.create(url()).getAuthority());
        return """
                [Global]
                user = %s
                password = %s
                port = %d
                thumbprint = %s
                [VirtualCenter "%s"]
                datacenters = lab
                [Labels]
                zone = k8s-zone
                region = k8s-region
                """.formatted(USER, SECRET, server.getPortOrDefault(443), thumbprint(), server.getHost());
    }

    /** The SHA-256 of its certificate. */
    public String thumbprint() {
        return HexFormat.ofDelimiter(":")
                .withUpperCase()
                .formatHex(Hashing.sha256().hashBytes(certificate()).asBytes());
    }

    /** In DER. It is self-signed, and names no host. */
    public byte[] certificate() {
        return front.certificate();
    }

    /** Keeps a login that is mounted on this machine out of the test. */
    @Override
    public Map<String, String> environment() {
        return Map.of("VSPHERE_SECRETS_DIRECTORY", "/nonexistent");
    }

    @Override
    public String providerId(Machine machine) {
        return "vsphere://" + machine.uuid();
    }

    @Override
    public String nodeName(Machine machine) {
        return machine.name();
    }

    @Override
    public Machine twinOf(Machine machine) {
        return machine.withUuid(Machine.stableUuid("twin", machine.uuid()));
    }

    @Override
    public Reply throttled() {
        return Reply.of(429, "text/plain", "Too Many Requests");
    }

    @Override
    public Reply forbidden() {
        return SoapApi.fault("NoPermission", "");
    }

    @Override
    public boolean isLogin(Request request) {
        return request.path().endsWith("/cis/session")
                || Stream.of("<RetrieveServiceContent ", "<Login ", "<Logout ").anyMatch(request.body()::contains);
    }

    @Override
    public boolean isLaterPage(Request request) {
        return request.body().contains("<ContinueRetrievePropertiesEx ");
    }

    /** Replaces a property of the VM with this XML content. */
    public void set(Machine machine, String property, String content) {
        inventory.set(machine, property, content);
    }

    /** Makes vCenter say that the login may not read this property of the VM. */
    public void withhold(Machine machine, String property) {
        inventory.set(machine, property, Inventory.WITHHELD);
    }

    /** Whether the guests' reports name their port groups, as they do at first. */
    public void reportNetworks(boolean named) {
        inventory.reportNetworks(named);
    }

    /** By category, tag and object ID, such as {@code host-a} or {@code resgroup-1}. A test may change them. */
    public Table<String, String, Set<String>> tags() {
        return tags.attached();
    }

    public int sessions() {
        return soap.sessions().size() + tags.sessions().size();
    }

    public void endSessions() {
        soap.sessions().clear();
        tags.sessions().clear();
    }

    @Override
    protected Reply answer(Request request) {
        return request.path().equals("/sdk") ? soap.answer(request, pageSize()) : tags.answer(request);
    }

    @Override
    public void close() {
        front.close();
        super.close();
    }
}
