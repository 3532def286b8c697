package io.nodeaddr.cloudstack;

import java.util.List;
import java.util.Optional;

/** Somewhere to look VMs up: the API, or what a list has shown. */
interface VmSource {
    Optional<Vm> withId(String id);

    /** Those that have this very name, in any case. */
    List<Vm> named(String name);
}
