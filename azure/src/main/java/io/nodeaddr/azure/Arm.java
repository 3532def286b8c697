package io.nodeaddr.azure;

import static com.google.common.base.Strings.nullToEmpty;

import com.azure.core.http.rest.PagedIterable;
import com.azure.core.util.Context;
import com.azure.resourcemanager.compute.models.InstanceViewTypes;
import com.azure.resourcemanager.network.fluent.NetworkInterfacesClient;
import com.azure.resourcemanager.network.fluent.PublicIpAddressesClient;
import com.azure.resourcemanager.network.fluent.models.VirtualNetworkInner;
import io.nodeaddr.azure.ArmResource.Card;
import io.nodeaddr.azure.ArmResource.PublicIp;
import io.nodeaddr.azure.ArmResource.ScaleSet;
import io.nodeaddr.azure.ArmResource.Vm;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The calls that are made to Resource Manager. What belongs to a uniform scale set has calls of its own, and is in none
 * of its group's lists. A list is read for as long as {@code more} asks for the next page.
 */
record Arm(Session session, String nameTag) {
    Optional<Vm> vm(Ref ref) {
        InstanceViewTypes view = InstanceViewTypes.INSTANCE_VIEW;
        return ref.home().isScaleSet()
                ? session.get(
                        Resource.SET_VMS,
                        ref,
                        vm -> Vm.ofSet(vm, nameTag),
                        context -> session.compute()
                                .getVirtualMachineScaleSetVMs()
                                .getWithResponse(ref.group(), ref.name(0), ref.name(1), view, context))
                : session.get(
                        Resource.VMS,
                        ref,
                        vm -> Vm.of(vm, nameTag),
                        context -> session.compute()
                                .getVirtualMachines()
                                .getByResourceGroupWithResponse(ref.group(), ref.name(0), view, context));
    }

    void vms(ListScope home, Predicate<List<Vm>> more) {
        if (home.isScaleSet()) {
            session.list(
                    Resource.SET_VMS,
                    home,
                    vm -> Vm.ofSet(vm, nameTag),
                    more,
                    context -> session.compute()
                            .getVirtualMachineScaleSetVMs()
                            .list(home.group(), home.scaleSet(), null, null, "instanceView", context));
        } else {
            session.list(
                    Resource.VMS,
                    home,
                    vm -> Vm.of(vm, nameTag),
                    more,
                    context -> session.compute()
                            .getVirtualMachines()
                            .listByResourceGroup(home.group(), null, null, context));
        }
    }

    Optional<Card> nic(Ref ref) {
        return ref.home().isScaleSet()
                ? session.get(
                        Resource.SET_VM_NICS,
                        ref,
                        Card::of,
                        context -> nics(ref.home())
                                .getVirtualMachineScaleSetNetworkInterfaceWithResponse(
                                        ref.group(), ref.name(0), ref.name(1), ref.name(2), null, context))
                : session.get(
                        Resource.NICS,
                        ref,
                        Card::of,
                        context -> nics(ref.home())
                                .getByResourceGroupWithResponse(ref.group(), ref.name(0), null, context));
    }

    void nics(ListScope home, Predicate<List<Card>> more) {
        session.list(
                home.isScaleSet() ? Resource.SET_NICS : Resource.NICS,
                home,
                Card::of,
                more,
                context -> home.isScaleSet()
                        ? nics(home).listVirtualMachineScaleSetNetworkInterfaces(home.group(), home.scaleSet(), context)
                        : nics(home).listByResourceGroup(home.group(), context));
    }

    Optional<PublicIp> publicIp(Ref ref) {
        return ref.home().isScaleSet()
                ? session.get(
                        Resource.SET_VM_PUBLIC_IPS,
                        ref,
                        PublicIp::of,
                        context -> publicIps(ref.home())
                                .getVirtualMachineScaleSetPublicIpAddressWithResponse(
                                        ref.group(),
                                        ref.name(0),
                                        ref.name(1),
                                        ref.name(2),
                                        ref.name(3),
                                        ref.name(4),
                                        null,
                                        context))
                : session.get(
                        Resource.PUBLIC_IPS,
                        ref,
                        PublicIp::of,
                        context -> publicIps(ref.home())
                                .getByResourceGroupWithResponse(ref.group(), ref.name(0), null, context));
    }

    void publicIps(ListScope home, Predicate<List<PublicIp>> more) {
        session.list(
                home.isScaleSet() ? Resource.SET_PUBLIC_IPS : Resource.PUBLIC_IPS,
                home,
                PublicIp::of,
                more,
                context -> home.isScaleSet()
                        ? publicIps(home)
                                .listVirtualMachineScaleSetPublicIpAddresses(home.group(), home.scaleSet(), context)
                        : publicIps(home).listByResourceGroup(home.group(), context));
    }

    List<ScaleSet> uniformSets(ListScope group) {
        List<ScaleSet> sets = all(
                Resource.SCALE_SETS,
                group,
                ScaleSet::of,
                context -> session.compute().getVirtualMachineScaleSets().listByResourceGroup(group.group(), context));
        return sets.stream().filter(ScaleSet::uniform).toList();
    }

    /** The IDs of the subnets of the group's virtual networks. */
    List<String> subnets(ListScope group) {
        return all(
                        Resource.NETWORKS,
                        group,
                        VirtualNetworkInner::subnets,
                        context ->
                                session.network(group).getVirtualNetworks().listByResourceGroup(group.group(), context))
                .stream()
                .filter(Objects::nonNull)
                .flatMap(List::stream)
                .map(subnet -> nullToEmpty(subnet.id()))
                .toList();
    }

    private <M, T> List<T> all(
            Resource type, ListScope home, Function<M, T> slim, Function<Context, PagedIterable<M>> request) {
        List<T> all = new ArrayList<>();
        Predicate<List<T>> keep = page -> {
            all.addAll(page);
            return true;
        };
        session.list(type, home, slim, keep, request);
        return all;
    }

    private NetworkInterfacesClient nics(ListScope home) {
        return session.network(home).getNetworkInterfaces();
    }

    private PublicIpAddressesClient publicIps(ListScope home) {
        return session.network(home).getPublicIpAddresses();
    }
}
