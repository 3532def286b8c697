package io.nodeaddr.metal.hostsfile;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.CloudConfig;
import io.nodeaddr.cloud.CloudProvider;
import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.EffectiveSetting;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.config.TextFile;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import io.nodeaddr.core.policy.AddressPolicy;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A file in the syntax of {@code /etc/hosts}, for clusters with no cloud API. */
public final class HostsProvider implements CloudProvider {
    public static final String NAME = "hosts";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String fileTitle() {
        return "a hosts file";
    }

    @Override
    public int largestFile() {
        return TextFile.LARGEST_OF_ALL;
    }

    @Override
    public boolean readsOtherSyntax() {
        return true;
    }

    @Override
    public boolean recognises(ConfFile file) {
        return file.otherText().filter(HostsParser::startsWithAnAddress).isPresent();
    }

    @Override
    public boolean needsFile() {
        return true;
    }

    /** A Node is found by its name alone, so the file also serves beside the CCM of any cloud. */
    @Override
    public boolean owns(String providerId) {
        return true;
    }

    @Override
    public CloudConfig read(ConfFile file, Environment environment) {
        String text = file.otherText()
                .orElseThrow(
                        () -> new ConfException(
                                new Origin(file.name(), 1),
                                "this is no hosts file, which has an address and names on each line. Give [Networking] in a file of its own, with --networking-config."));
        HostsFile hosts = new HostsFile(file.name(), HostsParser.parse(file.name(), text));
        file.note(new EffectiveSetting(NAME, "lines", String.valueOf(hosts.size()), Origin.of(file.name())));
        return new Config(hosts);
    }

    private record Config(HostsFile hosts) implements CloudConfig {
        @Override
        public Optional<Setting<List<IpFamily>>> families() {
            return Optional.empty();
        }

        @Override
        public boolean hasTags() {
            return false;
        }

        /** A network's name would match no line, and so hold every Node. */
        @Override
        public AddressPolicy policy(ConfFile file) {
            AddressPolicy policy = CloudConfig.super.policy(file);
            Optional<Setting<String>> name = Stream.concat(
                            policy.settings().internalNetworks().stream(), policy.settings().publicNetworks().stream())
                    .findFirst();
            if (name.isPresent()) {
                throw new ConfException(
                        name.get().origin(), "a hosts file has no network names. Select addresses with internal-cidr.");
            }
            return policy;
        }

        @Override
        public Cloud connect(CloudCalls calls, String nameTag) {
            return new HostsCloud(hosts);
        }
    }
}
