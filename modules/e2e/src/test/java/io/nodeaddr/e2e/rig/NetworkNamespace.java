package io.nodeaddr.e2e.rig;

/** The network stack of a process, in which the test runs commands. */
public record NetworkNamespace(Lab lab, Child process) {
    /** What starts the classes under test. */
    public static final String NODEADDR = "env JAVA_HOME='%s' NODEADDR_CLASSPATH='%s' '%s'"
            .formatted(System.getProperty("java.home"), System.getProperty("java.class.path"), Programs.launcher());

    /** A new namespace, which has only a loopback. */
    public static NetworkNamespace empty(Lab lab) {
        Child process = lab.startTool(
                Programs.path("unshare"), "--net", "sh", "-c", "ip link set lo up; echo up >&2; exec sleep infinity");
        process.awaitLog("up");
        return new NetworkNamespace(lab, process);
    }

    /** Adds a device whose other end is a port of a bridge in the test's own network. */
    public void plug(String device, String bridge) {
        String port = device + "-" + process.handle().pid();
        lab.tool(
                Programs.path("sh"),
                "-ec",
                "ip link add %s up master %s type veth peer name %s netns %d"
                        .formatted(port, bridge, device, process.handle().pid()));
        run("ip link set " + device + " up");
    }

    public String run(String script) {
        return start(script).exitsWith(0).out().strip();
    }

    public Child start(String script) {
        return lab.startTool(
                Programs.path("nsenter"), "--net=/proc/" + process.handle().pid() + "/ns/net", "sh", "-ec", script);
    }
}
