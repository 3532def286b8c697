package io.nodeaddr.cloudstack;

import com.google.common.base.CaseFormat;
import java.util.Locale;

/** Every command that nodeaddr sends. A role's rules call them by the same names. */
enum Command {
    VMS("listVirtualMachines", "virtualmachine"),
    PUBLIC_ADDRESSES("listPublicIpAddresses", "publicipaddress"),
    NETWORKS("listNetworks", "network"),
    PROJECTS("listProjects", "project");

    private final String title;
    private final String listKey;

    Command(String title, String listKey) {
        this.title = title;
        this.listKey = listKey;
    }

    String replyKey() {
        return title.toLowerCase(Locale.ROOT) + "response";
    }

    String listKey() {
        return listKey;
    }

    /** The label in the cloud call metric. */
    String operation() {
        return CaseFormat.LOWER_CAMEL.to(CaseFormat.LOWER_UNDERSCORE, title);
    }

    @Override
    public String toString() {
        return title;
    }
}
