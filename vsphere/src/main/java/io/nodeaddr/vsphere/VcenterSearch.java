package io.nodeaddr.vsphere;

import com.google.common.collect.Lists;
import io.nodeaddr.cloud.lookup.BatchSize;
import io.nodeaddr.cloud.lookup.Batches;
import io.nodeaddr.cloud.lookup.Matched;
import io.nodeaddr.cloud.lookup.Search;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.Lookup;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Fetches the devices, port groups and zones of the VMs that were found in one vCenter, and answers for them. */
final class VcenterSearch {
    private final Vcenter vcenter;
    private final Optional<Zones> zones;
    private final BatchSize batchSize = new BatchSize(500);

    VcenterSearch(Vcenter vcenter, Optional<Categories> categories) {
        this.vcenter = vcenter;
        this.zones = categories.map(both -> new Zones(vcenter, both));
    }

    Vcenter api() {
        return vcenter;
    }

    /** Answers for the Nodes whose VMs it is given. */
    Batches<Matched<Vm>> details(Search search) {
        return new Batches<>(
                search,
                batchSize,
                batch -> fetchDetails(batch, search),
                (batch, failure) -> search.fail(Lists.transform(batch, Matched::node), failure));
    }

    Lookup unreadable(String property) {
        return new Lookup.Unknown(
                "vCenter %s did not give the VM's %s. Check the VM's state, and that the user has the Read-only role on it."
                        .formatted(vcenter.connection().server(), Text.printable(Text.clip(property, 200))));
    }

    private void fetchDetails(List<Matched<Vm>> batch, Search search) {
        List<Vm> vms = Lists.transform(batch, Matched::instance);
        Map<MoRef, Hardware> hardware = vcenter.hardware(vms);
        Function<MoRef, List<ManagedEntity>> portGroups = vcenter.ancestors(hardware.values().stream()
                .flatMap(each -> each.portGroups().values().stream())
                .toList());
        Function<Vm, Zones.Place> places = zones.map(tagged -> tagged.of(vms)).orElse(vm -> Zones.Place.NONE);
        for (Matched<Vm> matched : batch) {
            Hardware own = hardware.get(matched.instance().ref());
            if (own == null || own.missingProperty().isPresent()) {
                search.answer(
                        matched.node(),
                        unreadable(
                                own == null
                                        ? "configuration, since it was just deleted"
                                        : own.missingProperty().get()));
            } else {
                Instance instance = new InstanceMapper(matched.instance(), own, portGroups)
                        .instance(
                                places.apply(matched.instance()),
                                vcenter.connection().families());
                search.answer(matched.node(), new Lookup.Found(instance, matched.match()));
            }
        }
    }
}
