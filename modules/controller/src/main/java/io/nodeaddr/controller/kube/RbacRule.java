package io.nodeaddr.controller.kube;

/** Each thing that nodeaddr asks of the API server, with the RBAC rule that allows it. */
public enum RbacRule {
    LIST_NODES("list Nodes", rule("\"\"", "nodes", "get, list")),
    WATCH_NODES("watch Nodes", rule("\"\"", "nodes", "get, list, watch")),
    PATCH_NODES("patch Nodes", rule("\"\"", "nodes", "patch")),
    PATCH_STATUS("patch the status of Nodes", rule("\"\"", "nodes/status", "patch")),
    RECORD_EVENTS("record Events", rule("\"\"", "events", "create, patch")),
    HOLD_LEASE("hold its Lease in kube-system", rule("coordination.k8s.io", "leases", "get, create, patch")),
    CALL_KUBELETS("call kubelets through the node proxy", rule("\"\"", "nodes/proxy", "get")),
    LIST_PODS("list Pods", rule("\"\"", "pods", "list")),
    LIST_SERVICES("list Services", rule("\"\"", "services", "list")),
    LIST_SERVICE_CIDRS("list ServiceCIDRs", rule("networking.k8s.io", "servicecidrs", "list")),
    LIST_CILIUM_NODES("list CiliumNodes", rule("cilium.io", "ciliumnodes", "list")),
    READ_CONFIG_MAP("read a ConfigMap", rule("\"\"", "configmaps", "get")),
    READ_SECRET("read the Secret", rule("\"\"", "secrets", "get")),
    LIST_REQUESTS("list certificate requests", rule("certificates.k8s.io", "certificatesigningrequests", "list")),
    WATCH_REQUESTS(
            "watch certificate requests",
            rule("certificates.k8s.io", "certificatesigningrequests", "get, list, watch")),
    APPROVE(
            "approve serving certificates",
            rule("certificates.k8s.io", "certificatesigningrequests/approval", "update") + " and "
                    + rule("certificates.k8s.io", "signers", "approve"));

    private final String action;
    private final String yaml;

    RbacRule(String action, String yaml) {
        this.action = action;
        this.yaml = yaml;
    }

    String action() {
        return action;
    }

    String yaml() {
        return yaml;
    }

    private static String rule(String group, String resource, String verbs) {
        return "{apiGroups: [" + group + "], resources: [" + resource + "], verbs: [" + verbs + "]}";
    }
}
