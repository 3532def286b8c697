package io.nodeaddr.testkit.cloudstack;

import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.Request;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The CloudStack API as a root admin sees it. Its machines are the account's own, until one is put in a project. */
public final class FakeCloudStack extends FakeCloud {
    public static final String API_KEY = "Fake-Api_Key";

    private static final int BAD_PARAMETER = 431;
    private static final int DEFAULT_PAGE_SIZE = 500;

    private final Map<UUID, String> projects = new ConcurrentHashMap<>();
    private final Map<UUID, Consumer<Map<String, Object>>> edits = new ConcurrentHashMap<>();

    public FakeCloudStack() {
        pageSize(DEFAULT_PAGE_SIZE);
    }

    public static String projectId(String name) {
        return Machine.stableUuid("project", name).toString();
    }

    /** Adds a machine that is listed only for its project. */
    public Machine addTo(String project, Machine machine) {
        projects.put(machine.uuid(), project);
        return add(machine);
    }

    /** Changes the fields with which the machine is listed, for what a {@link Machine} cannot say. */
    public void edit(Machine machine, Consumer<Map<String, Object>> change) {
        edits.put(machine.uuid(), change);
    }

    @Override
    public String provider() {
        return "cloudstack";
    }

    @Override
    public String conf() {
        return """
                [Global]
                api-url = %s/client/api
                api-key = %s
                secret-key = %s
                """.formatted(url(), API_KEY, SECRET);
    }

    @Override
    public Map<String, String> environment() {
        return Map.of();
    }

    @Override
    public String providerId(Machine machine) {
        return "external-cloudstack://" + machine.uuid();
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
        return error("error", 429, "The given user has reached his/her account api limit, please retry after 1000 ms.");
    }

    @Override
    public Reply forbidden() {
        return error("error", 432, "The given command does not exist or it is not available for the user");
    }

    /** Each request is signed, and there is no token. */
    @Override
    public boolean isLogin(Request request) {
        return false;
    }

    @Override
    public boolean isLaterPage(Request request) {
        return !List.of("", "1").contains(request.first("page"));
    }

    @Override
    protected Reply answer(Request request) {
        if (!request.path().equals("/client/api")) {
            return Reply.html(404, "Not Found");
        }
        if (!request.first("response").equals("json")) {
            return Reply.of(200, "text/xml", "<response/>");
        }
        if (!request.first("apiKey").equals(API_KEY) || !CloudStackSignature.isValid(request, SECRET)) {
            return unauthorized(request);
        }
        String project = request.first("projectid");
        if (!List.of("", "-1").contains(project)
                && projects.values().stream().noneMatch(name -> projectId(name).equals(project))) {
            return noSuchEntity(request, "projectid");
        }
        Stream<Machine> visible = machines().stream().filter(machine -> isIn(machine, project));
        return switch (request.first("command")) {
            case "listVirtualMachines" -> listVms(request, visible);
            case "listPublicIpAddresses" ->
                page(
                        request,
                        "publicipaddress",
                        visible.flatMap(CloudStackResources::publicAddresses)
                                .filter(address -> passes(request, "isstaticnat", address)));
            case "listNetworks" -> page(request, "network", visible.flatMap(CloudStackResources::networks));
            case "listProjects" ->
                page(
                        request,
                        "project",
                        projects.values().stream()
                                .filter(name -> hasInName(request, name))
                                .sorted(Comparator.reverseOrder())
                                .map(name -> Map.of("id", projectId(name), "name", name)));
            default -> unauthorized(request);
        };
    }

    private Reply listVms(Request request, Stream<Machine> visible) {
        String id = request.first("id");
        if (!id.isEmpty() && machine(UUID.fromString(id)).isEmpty()) {
            return noSuchEntity(request, "id");
        }
        return page(
                request,
                "virtualmachine",
                visible.filter(machine ->
                                id.isEmpty() || machine.uuid().toString().equals(id))
                        .filter(machine -> hasInName(request, machine.name()))
                        .map(machine -> {
                            Map<String, Object> vm = CloudStackResources.vm(machine, request.first("details"));
                            edits.getOrDefault(machine.uuid(), unchanged -> {}).accept(vm);
                            return vm;
                        }));
    }

    private boolean isIn(Machine machine, String projectId) {
        String own = projects.get(machine.uuid());
        return projectId.equals("-1") || projectId.equals(own == null ? "" : projectId(own));
    }

    /** A substring, as the API's documentation says. */
    private static boolean hasInName(Request request, String name) {
        return name.toLowerCase(Locale.ROOT).contains(request.first("name").toLowerCase(Locale.ROOT));
    }

    private static boolean passes(Request request, String filter, Map<String, Object> resource) {
        return request.all(filter).stream().allMatch(String.valueOf(resource.get(filter))::equals);
    }

    /** The operator's limit is also the default, so a request that names no size is cut short in silence. */
    private Reply page(Request request, String key, Stream<Map<String, Object>> resources) {
        String command = request.first("command");
        boolean isPaged = !request.first("page").isEmpty();
        if (isPaged == request.first("pagesize").isEmpty()) {
            return error(command, BAD_PARAMETER, "page and pagesize must be given together");
        }
        int size = isPaged ? Integer.parseInt(request.first("pagesize")) : pageSize();
        if (size > pageSize()) {
            return error(command, BAD_PARAMETER, "Page size can't exceed max allowed page size value: " + pageSize());
        }
        List<Map<String, Object>> all = resources.distinct().toList();
        long before = isPaged ? (Long.parseLong(request.first("page")) - 1) * size : 0;
        List<Map<String, Object>> page = all.stream().skip(before).limit(size).toList();
        Map<String, Object> content = new HashMap<>(all.isEmpty() ? Map.of() : Map.of("count", all.size()));
        if (!page.isEmpty()) {
            content.put(key, page);
        }
        return reply(command, 200, content).listing(page.size());
    }

    private static Reply unauthorized(Request request) {
        return error(request.first("command"), 401, "unable to verify user credentials and/or request signature");
    }

    private static Reply noSuchEntity(Request request, String parameter) {
        return error(
                request.first("command"),
                BAD_PARAMETER,
                "Invalid parameter %s value=%s due to incorrect long value format, or entity does not exist"
                        .formatted(parameter, request.first(parameter)));
    }

    private static Reply error(String command, int status, String text) {
        return reply(command, status, Map.of("errorcode", status, "errortext", text));
    }

    private static Reply reply(String command, int status, Map<String, Object> content) {
        return Reply.json(status, Map.of(command.toLowerCase(Locale.ROOT) + "response", content));
    }
}
