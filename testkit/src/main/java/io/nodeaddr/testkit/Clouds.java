package io.nodeaddr.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.CloudProvider;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.NodeIdentity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** How a test talks to a {@link Cloud}, and reads its answers. */
public final class Clouds {
    private Clouds() {}

    /** Connects with short pauses between attempts. */
    public static Cloud connect(CloudProvider provider, String conf, Map<String, String> environment) {
        return provider.read(file(provider, conf), new Environment(environment))
                .connect(new CloudCalls((operation, result, took) -> {}, Duration.ofMillis(1)), "");
    }

    public static ConfFile file(CloudProvider provider, String conf) {
        ConfFile file = ConfFile.open("cloud.conf", conf.getBytes(UTF_8));
        return provider.readsOtherSyntax() ? file : file.requireGcfg();
    }

    /** Collects the answers, and checks that each node got exactly one. */
    public static Map<NodeIdentity, Lookup> find(Cloud cloud, Collection<NodeIdentity> nodes) {
        Map<NodeIdentity, Lookup> answers = new ConcurrentHashMap<>();
        AtomicInteger count = new AtomicInteger();
        cloud.find(Set.copyOf(nodes), (node, lookup) -> {
            answers.put(node, lookup);
            count.incrementAndGet();
        });
        assertThat(answers.keySet()).isEqualTo(Set.copyOf(nodes));
        assertThat(count).hasValue(answers.size());
        assertThat(answers.toString()).doesNotContain(FakeCloud.SECRET);
        return answers;
    }

    public static Lookup find(Cloud cloud, NodeIdentity node) {
        return Objects.requireNonNull(find(cloud, List.of(node)).get(node));
    }

    public static Instance instanceOf(Lookup lookup) {
        assertThat(lookup).isInstanceOf(Lookup.Found.class);
        return ((Lookup.Found) lookup).instance();
    }

    public static List<Nic> inOrder(Instance instance) {
        return instance.nics().stream()
                .sorted(Comparator.comparing(Nic::position))
                .toList();
    }

    /** One line for each NIC, in their order. */
    public static List<String> describe(Instance instance) {
        return inOrder(instance).stream().map(Clouds::describe).toList();
    }

    private static String describe(Nic nic) {
        List<String> words = new ArrayList<>();
        nic.addresses().stream().sorted(Comparator.comparing(Nic.Address::ip)).forEach(address -> {
            words.add(address.ip().toString());
            address.publicAddresses().forEach(each -> words.add("via " + each.ip()));
        });
        nic.routed().forEach(range -> words.add("routes " + range));
        return String.join(" ", words);
    }
}
