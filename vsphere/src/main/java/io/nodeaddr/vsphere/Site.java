package io.nodeaddr.vsphere;

import com.google.common.collect.Lists;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.lookup.BatchSize;
import io.nodeaddr.cloud.lookup.Batches;
import io.nodeaddr.cloud.lookup.Search;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.Lookup;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The second half of a search, in one vCenter: it fetches what the found VMs still lack, and answers for them. */
final class Site {
    private final Vcenter vcenter;
    private final Optional<Zones> zones;
    private final BatchSize batchSize = new BatchSize(500);

    Site(Vcenter vcenter, Optional<Categories> categories) {
        this.vcenter = vcenter;
        this.zones = categories.map(both -> new Zones(vcenter, both));
    }

    Vcenter vcenter() {
        return vcenter;
    }

    Batches<Tie> completion(Search search) {
        return new Batches<>(search, batchSize, new Batches.Source<>() {
            @Override
            public void fetch(List<Tie> batch) {
                complete(batch, search);
            }

            @Override
            public void fail(List<Tie> batch, CloudException failure) {
                search.fail(Lists.transform(batch, Tie::node), failure);
            }
        });
    }

    Lookup unreadable(String property) {
        return new Lookup.Unknown(
                "vCenter %s did not give the VM's %s. Check the VM's state, and that the user has the Read-only role on it."
                        .formatted(vcenter.connection().server(), Text.printable(Text.clip(property, 200))));
    }

    private void complete(List<Tie> batch, Search search) {
        List<Vm> vms = Lists.transform(batch, Tie::vm);
        Map<Ref, Hardware> hardware = vcenter.hardware(vms);
        Function<Ref, List<Entity>> portGroups = vcenter.lineages(hardware.values().stream()
                .flatMap(each -> each.portGroups().values().stream())
                .toList());
        Function<Vm, Zones.Place> places = zones.map(tagged -> tagged.of(vms)).orElse(vm -> Zones.Place.NONE);
        for (Tie tie : batch) {
            Hardware own = hardware.get(tie.vm().ref());
            if (own == null || own.gap().isPresent()) {
                search.answer(
                        tie.node(),
                        unreadable(
                                own == null
                                        ? "configuration, since it was just deleted"
                                        : own.gap().get()));
            } else {
                Instance instance = new InstanceMapper(tie.vm(), own, portGroups)
                        .instance(places.apply(tie.vm()), vcenter.connection().families());
                search.answer(tie.node(), new Lookup.Found(instance, tie.match()));
            }
        }
    }
}
