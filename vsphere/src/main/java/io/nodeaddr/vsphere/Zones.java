package io.nodeaddr.vsphere;

import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.core.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Finds a VM's zone and region as the CCM does: among the tags above its host, its resource pool, or itself. */
final class Zones {
    private final Vcenter vcenter;
    private final Categories categories;

    Zones(Vcenter vcenter, Categories categories) {
        this.vcenter = vcenter;
        this.categories = categories;
    }

    /** A failure is returned and not thrown, since only a new Node needs its zone. */
    Function<Vm, Place> of(List<Vm> vms) {
        Map<MoRef, Place> places = new HashMap<>();
        try {
            Function<String, Map<MoRef, String>> tags = vcenter.tags().attachedIn(categories.both());
            for (Start start : Start.values()) {
                List<Vm> left =
                        vms.stream().filter(vm -> !places.containsKey(vm.ref())).toList();
                Function<MoRef, List<ManagedEntity>> ancestors = vcenter.ancestors(
                        left.stream().flatMap(vm -> start.of(vm).stream()).toList());
                for (Vm vm : left) {
                    List<MoRef> path = new ArrayList<>(start == Start.VM ? List.of(vm.ref()) : List.of());
                    start.of(vm).ifPresent(first -> ancestors.apply(first).forEach(each -> path.add(each.ref())));
                    walk(path, tags).ifPresent(place -> places.put(vm.ref(), place));
                }
            }
        } catch (CloudException e) {
            return vm -> Place.unknown(e.getMessage());
        }
        Place untagged = Place.unknown(
                "neither its host, its resource pool nor the VM, each with all above it, has tags in both categories %s and %s. Attach them in vCenter or, if they are attached, %s"
                        .formatted(
                                Text.quote(categories.zone()), Text.quote(categories.region()), Tags.PERMISSION_FIX));
        return vm -> places.getOrDefault(vm.ref(), untagged);
    }

    /** Walks upwards until it has both a zone and a region. Until then, a higher tag replaces a lower one. */
    private Optional<Place> walk(List<MoRef> upwards, Function<String, Map<MoRef, String>> tags) {
        String zone = null;
        String region = null;
        for (MoRef object : upwards) {
            zone = tags.apply(categories.zone()).getOrDefault(object, zone);
            region = tags.apply(categories.region()).getOrDefault(object, region);
            if (zone != null && region != null) {
                return Optional.of(
                        zone.equals(Tags.UNREADABLE) || region.equals(Tags.UNREADABLE)
                                ? Place.unknown(
                                        "vCenter does not give the name of its zone's or region's tag. If this lasts, "
                                                + Tags.PERMISSION_FIX)
                                : new Place(zone, region, Optional.empty()));
            }
        }
        return Optional.empty();
    }

    private enum Start {
        HOST,
        POOL,
        VM;

        Optional<MoRef> of(Vm vm) {
            return switch (this) {
                case HOST -> vm.parents().host();
                case POOL -> vm.parents().pool();
                // A VM in a vApp has no folder. The CCM goes on from the vApp, which is its resource pool.
                case VM -> vm.parents().folder().or(vm.parents()::pool);
            };
        }
    }

    record Place(String zone, String region, Optional<String> problem) {
        static final Place NONE = new Place("", "", Optional.empty());

        static Place unknown(String problem) {
            return new Place("", "", Optional.of(problem));
        }
    }
}
