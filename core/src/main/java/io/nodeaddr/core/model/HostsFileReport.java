package io.nodeaddr.core.model;

import java.util.Map;

/** Says that the instance is the lines of a hosts file that carry one name. Each NIC is a line. */
public record HostsFileReport(Map<IpAddress, String> unusable) implements Report {}
