package io.nodeaddr.vsphere;

import java.util.List;

/** The tag categories that hold zones and regions. */
record Categories(String zone, String region) {
    List<String> both() {
        return List.of(zone, region);
    }
}
