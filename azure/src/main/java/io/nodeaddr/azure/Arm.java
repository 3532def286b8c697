package io.nodeaddr.azure;

import static com.google.common.base.Strings.nullToEmpty;

import com.azure.core.http.rest.PagedIterable;
import com.azure.core.http.rest.Response;
import com.azure.core.util.Context;
import com.azure.resourcemanager.compute.models.InstanceViewTypes;
import com.azure.resourcemanager.network.fluent.NetworkInterfacesClient;
import com.azure.resourcemanager.network.fluent.PublicIpAddressesClient;
import com.azure.resourcemanager.network.fluent.models.VirtualNetworkInner;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import io.nodeaddr.azure.ArmResource.NetworkInterface;
import io.nodeaddr.azure.ArmResource.PublicIp;
import io.nodeaddr.azure.ArmResource.ScaleSet;
import io.nodeaddr.azure.ArmResource.Vm;
import io.nodeaddr.cloud.lookup.Pages;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * One search's calls to Resource Manager. What belongs to a uniform scale set has calls of its own, and is in none
 * of its group's lists. A list is read for as long as {@code more} asks for the next page.
 */
record Arm(Session session, String nameTag, ComputerNames computerNames, ArmRateLimiter limiter) {
    Optional<Vm> vm(ResourceId ref) {
        InstanceViewTypes view = InstanceViewTypes.INSTANCE_VIEW;
        return ref.scope().isScaleSet()
                ? get(
                        ResourceType.SET_VMS,
                        ref,
                        vm -> Vm.ofSet(vm, nameTag),
                        context -> session.compute()
                                .getVirtualMachineScaleSetVMs()
                                .getWithResponse(ref.group(), ref.name(0), ref.name(1), view, context))
                : get(
                        ResourceType.VMS,
                        ref,
                        vm -> Vm.of(vm, nameTag),
                        context -> session.compute()
                                .getVirtualMachines()
                                .getByResourceGroupWithResponse(ref.group(), ref.name(0), view, context));
    }

    void vms(ListScope scope, Predicate<List<Vm>> more) {
        if (scope.isScaleSet()) {
            list(
                    ResourceType.SET_VMS,
                    scope,
                    vm -> Vm.ofSet(vm, nameTag),
                    more,
                    context -> session.compute()
                            .getVirtualMachineScaleSetVMs()
                            .list(scope.group(), scope.scaleSet(), null, null, "instanceView", context));
        } else {
            ListMultimap<String, ResourceId> names =
                    MultimapBuilder.hashKeys().arrayListValues(1).build();
            Predicate<List<Vm>> noteNames = page -> {
                page.forEach(vm -> names.put(vm.computerName(), vm.ref()));
                return more.test(page);
            };
            if (list(
                    ResourceType.VMS,
                    scope,
                    vm -> Vm.of(vm, nameTag),
                    noteNames,
                    context -> session.compute()
                            .getVirtualMachines()
                            .listByResourceGroup(scope.group(), null, null, context))) {
                computerNames.put(scope, names);
            }
        }
    }

    Optional<NetworkInterface> nic(ResourceId ref) {
        return ref.scope().isScaleSet()
                ? get(
                        ResourceType.SET_VM_NICS,
                        ref,
                        NetworkInterface::of,
                        context -> nics(ref.scope())
                                .getVirtualMachineScaleSetNetworkInterfaceWithResponse(
                                        ref.group(), ref.name(0), ref.name(1), ref.name(2), null, context))
                : get(
                        ResourceType.NICS,
                        ref,
                        NetworkInterface::of,
                        context -> nics(ref.scope())
                                .getByResourceGroupWithResponse(ref.group(), ref.name(0), null, context));
    }

    void nics(ListScope scope, Predicate<List<NetworkInterface>> more) {
        list(
                scope.isScaleSet() ? ResourceType.SET_NICS : ResourceType.NICS,
                scope,
                NetworkInterface::of,
                more,
                context -> scope.isScaleSet()
                        ? nics(scope)
                                .listVirtualMachineScaleSetNetworkInterfaces(scope.group(), scope.scaleSet(), context)
                        : nics(scope).listByResourceGroup(scope.group(), context));
    }

    Optional<PublicIp> publicIp(ResourceId ref) {
        return ref.scope().isScaleSet()
                ? get(
                        ResourceType.SET_VM_PUBLIC_IPS,
                        ref,
                        PublicIp::of,
                        context -> publicIps(ref.scope())
                                .getVirtualMachineScaleSetPublicIpAddressWithResponse(
                                        ref.group(),
                                        ref.name(0),
                                        ref.name(1),
                                        ref.name(2),
                                        ref.name(3),
                                        ref.name(4),
                                        null,
                                        context))
                : get(
                        ResourceType.PUBLIC_IPS,
                        ref,
                        PublicIp::of,
                        context -> publicIps(ref.scope())
                                .getByResourceGroupWithResponse(ref.group(), ref.name(0), null, context));
    }

    void publicIps(ListScope scope, Predicate<List<PublicIp>> more) {
        list(
                scope.isScaleSet() ? ResourceType.SET_PUBLIC_IPS : ResourceType.PUBLIC_IPS,
                scope,
                PublicIp::of,
                more,
                context -> scope.isScaleSet()
                        ? publicIps(scope)
                                .listVirtualMachineScaleSetPublicIpAddresses(scope.group(), scope.scaleSet(), context)
                        : publicIps(scope).listByResourceGroup(scope.group(), context));
    }

    List<ScaleSet> uniformSets(ListScope group) {
        List<ScaleSet> sets = all(
                ResourceType.SCALE_SETS,
                group,
                ScaleSet::of,
                context -> session.compute().getVirtualMachineScaleSets().listByResourceGroup(group.group(), context));
        return sets.stream().filter(ScaleSet::uniform).toList();
    }

    /** The IDs of the subnets of the group's virtual networks. */
    List<String> subnets(ListScope group) {
        return all(
                        ResourceType.NETWORKS,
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
            ResourceType type, ListScope scope, Function<M, T> convert, Function<Context, PagedIterable<M>> request) {
        List<T> all = new ArrayList<>();
        Predicate<List<T>> keep = page -> {
            all.addAll(page);
            return true;
        };
        list(type, scope, convert, keep, request);
        return all;
    }

    private <M, T extends ArmResource> Optional<T> get(
            ResourceType type, ResourceId ref, Function<M, T> convert, Function<Context, Response<M>> request) {
        return limiter.call(ref.group(), () -> session.get(type, ref, convert, request));
    }

    /** Returns whether the last page was read. */
    private <M, T> boolean list(
            ResourceType type,
            ListScope scope,
            Function<M, T> convert,
            Predicate<List<T>> more,
            Function<Context, PagedIterable<M>> request) {
        return Pages.read(
                type.permission() + " in " + scope,
                link -> limiter.call(
                        "lists of " + scope.group(), () -> session.page(type, scope, link, convert, request)),
                more);
    }

    private NetworkInterfacesClient nics(ListScope scope) {
        return session.network(scope).getNetworkInterfaces();
    }

    private PublicIpAddressesClient publicIps(ListScope scope) {
        return session.network(scope).getPublicIpAddresses();
    }
}
