package io.nodeaddr.cloudstack;

import static io.nodeaddr.cloudstack.Vm.text;

import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.cloud.lookup.LookupKey;
import io.nodeaddr.cloud.lookup.Pages;
import io.nodeaddr.cloud.lookup.Uuids;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Network;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The VMs, public addresses and networks of the account, or of a project. */
final class Inventory {
    private static final String ALL_PROJECTS = "-1";

    /** By default the server also gathers statistics, which is slow. */
    private static final String DETAILS = "nics,servoff";

    private final Client client;
    private final Optional<String> project;
    private final String nameTag;
    private volatile @Nullable String idOfNamedProject;

    Inventory(Client client, Optional<String> project, String nameTag) {
        this.client = client;
        this.nameTag = nameTag;
        this.project = project;
    }

    /** Passes on each page of VMs, and returns whether the last was read. */
    boolean listVms(Predicate<List<Vm>> wantsMore) {
        return Pages.read(
                "CloudStack's " + Command.VMS,
                client.pages(Command.VMS, scoped(Map.of("details", DETAILS)), vm -> Vm.of(vm, nameTag)),
                page -> wantsMore.test(page.stream().filter(Vm::exists).toList()));
    }

    /** Takes one key, since the API's {@code ids} fails as a whole on an ID that never existed. */
    List<Vm> vmsWith(LookupKey key) {
        return key.isId() ? vms("id", key.value(), Vm::id) : vms("name", key.value(), Vm::name);
    }

    /** Compares again, since the API's documentation lets {@code name} match a substring. */
    private List<Vm> vms(String filter, String value, Function<Vm, String> field) {
        return all(Command.VMS, scoped(Map.of("details", DETAILS, filter, value)), vm -> Vm.of(vm, nameTag)).stream()
                .filter(vm -> vm.exists() && field.apply(vm).equalsIgnoreCase(value))
                .toList();
    }

    /** The API cannot filter them by VM. */
    List<StaticNat> staticNats() {
        return all(
                Command.PUBLIC_ADDRESSES,
                scoped(Map.of("isstaticnat", "true")),
                nat -> new StaticNat(text(nat, "virtualmachineid"), text(nat, "ipaddress"), text(nat, "vmipaddress")));
    }

    List<Network> networks() {
        return all(
                Command.NETWORKS,
                scoped(Map.of()),
                net -> Network.named(text(net, "name"), text(net, "id"), text(net, "vpcname"), text(net, "vpcid")));
    }

    /** Throws {@link CloudException} unless the command works. */
    void checkAccess(Command command) {
        client.send(command, Client.onPage(scoped(Map.of()), 1, 1));
    }

    /** The project, worded to follow "the VMs". */
    String where() {
        return project.map(name -> name.equals(ALL_PROJECTS) ? "in any project" : "in project " + Text.quote(name))
                .orElse("outside projects");
    }

    /** Makes a call if the project is given by name. */
    Optional<String> projectId() {
        return project.map(
                given -> given.equals(ALL_PROJECTS) ? given : Uuids.parse(given).orElseGet(() -> idOf(given)));
    }

    void forgetProjectId() {
        idOfNamedProject = null;
    }

    private String idOf(String name) {
        String known = idOfNamedProject;
        if (known != null) {
            return known;
        }
        List<String> ids = all(Command.PROJECTS, Map.of("name", name, "listall", "true"), Function.identity()).stream()
                .filter(listed -> text(listed, "name").equalsIgnoreCase(name))
                .map(listed -> text(listed, "id"))
                .toList();
        if (ids.size() != 1) {
            throw new CloudException(
                    Kind.REJECTED,
                    "this account sees %s named %s. Set project-id to the ID of a project that it belongs to."
                            .formatted(Text.count(ids.size(), "project"), Text.quote(name)));
        }
        idOfNamedProject = ids.get(0);
        return ids.get(0);
    }

    private Map<String, String> scoped(Map<String, String> filters) {
        Map<String, String> parameters = new HashMap<>(filters);
        parameters.put("listall", "true");
        projectId().ifPresent(id -> parameters.put("projectid", id));
        return parameters;
    }

    /** Pages are offsets, so a resource can be on two of them. */
    private <T> List<T> all(Command command, Map<String, String> parameters, Function<JsonNode, T> read) {
        return Pages.all("CloudStack's " + command, client.pages(command, parameters, read)).stream()
                .distinct()
                .toList();
    }

    /** A public address that leads to one address of one VM. */
    record StaticNat(String vmId, String publicIp, String privateIp) {}
}
