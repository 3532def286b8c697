package io.nodeaddr.metal.hostsfile;

import io.nodeaddr.core.model.IpAddress;
import java.util.List;

/** @param names in lower case, each once */
record HostsLine(int number, IpAddress address, List<String> names) {}
