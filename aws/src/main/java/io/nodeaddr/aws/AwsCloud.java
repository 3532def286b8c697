package io.nodeaddr.aws;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.http.Http;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Network;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;

/** EC2 in one region. */
final class AwsCloud implements Cloud {
    /** The suffix of a well-formed ID that matches nothing. */
    private static final String NONE = "-00000000000000000";

    private final Http http;
    private final Ec2Api api;
    private final Networks networks;
    private final OwnCluster cluster;
    private final InstanceFinder finder;

    AwsCloud(AwsConfig config, String nameTag, CloudCalls calls) {
        InstanceMetadata metadata =
                new InstanceMetadata(config.endpoints().metadata(), config.metadataDisabled(), config.transport());
        this.http = new Http(config.transport());
        this.api = new Ec2Api(
                () -> new Clients(
                        config.region().orElseGet(() -> metadata.region(calls)), config.endpoints(), http, calls),
                config.credentials());
        this.networks = new Networks(api, http.background());
        Placements placements = new Placements(api, config.topologyRequired(), http.background());
        this.cluster = new OwnCluster(config.cluster(), api, metadata);
        this.finder = new InstanceFinder(api, networks, placements, cluster, nameTag);
    }

    @Override
    public void find(Set<NodeIdentity> nodes, BiConsumer<NodeIdentity, Lookup> answer) {
        finder.find(nodes, answer);
    }

    @Override
    public String logIn() {
        String login = "EC2 in %s, with %s".formatted(api.region(), api.logIn());
        OwnCluster.Identity identity = cluster.identity();
        tryInstances();
        return identity.withRemark(login);
    }

    @Override
    public List<Permission> checkPermissions() {
        return List.of(
                Permission.tried("ec2:DescribeInstances", true, this::tryInstances),
                Permission.tried("ec2:DescribeSubnets", true, () -> api.subnets(List.of("subnet" + NONE))),
                Permission.tried("ec2:DescribeVpcs", true, () -> api.vpcs(List.of("vpc" + NONE))),
                Permission.tried("ec2:DescribeAvailabilityZones", true, api::zones),
                Permission.tried(
                        "ec2:DescribeInstanceTopology",
                        false,
                        () -> api.topology(Ec2Api.filter("instance-type", List.of("t3.nano")))));
    }

    @Override
    public List<Network> networks() {
        return networks.all();
    }

    @Override
    public List<String> warnings() {
        return cluster.warnings();
    }

    @Override
    public void expireCaches() {
        networks.expire();
        cluster.expire();
    }

    @Override
    public void close() {
        http.close();
    }

    private void tryInstances() {
        api.instances(Ec2Api.filter("instance-id", List.of("i" + NONE))).all();
    }
}
