package io.nodeaddr.vsphere;

import com.google.common.base.CaseFormat;
import com.google.common.base.Suppliers;
import io.nodeaddr.cloud.config.Variables;
import io.nodeaddr.cloud.config.YamlMap;
import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.config.Section;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import io.nodeaddr.core.policy.AddressMatcher;
import io.nodeaddr.core.policy.Selector;
import io.nodeaddr.core.policy.Selectors;
import java.security.cert.Certificate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** The CCM's file, in gcfg or YAML, with the variables that override it. */
record Settings(
        List<Connection> vcenters,
        Optional<Categories> categories,
        Selectors selectors,
        Optional<Origin> nsxtLoadBalancer) {
    private static final Pattern GCFG = Pattern.compile("(?m)^\\s*+\\[(?i:Global|VirtualCenter)");

    static Settings read(ConfFile file, Environment environment, Duration timeout) {
        Reader reader = new Reader(file, environment, timeout);
        Optional<String> yaml = file.otherText().filter(GCFG.asPredicate().negate());
        if (yaml.isEmpty()) {
            file.requireGcfg();
            return reader.read(
                    new GcfgKeys(file.section("Global")),
                    file.namedSubsections("VirtualCenter").stream()
                            .<Keys>map(GcfgKeys::new)
                            .toList(),
                    new GcfgKeys(file.section("Labels")),
                    new GcfgKeys(file.section("Nodes")),
                    NsxtLoadBalancer.inGcfg(file));
        }

        YamlMap map = YamlMap.parse(file.name(), yaml.get());
        YamlKeys root = new YamlKeys(file, "", map);
        YamlKeys global = root.section("global");
        List<Keys> vcenters = root.section("vcenter").sections();
        YamlKeys labels = root.section("labels");
        YamlKeys nodes = root.section("nodes");
        if (vcenters.isEmpty() && global.text("server").isEmpty()) {
            List.of(global, labels, nodes).forEach(section -> section.refuseIndented("vcenter"));
        }
        Settings settings = reader.read(global, vcenters, labels, nodes, NsxtLoadBalancer.inYaml(map));
        root.warnOfTypos();
        return settings;
    }

    private record Reader(ConfFile file, Environment environment, Duration timeout) {
        Settings read(Keys global, List<Keys> sections, Keys labels, Keys nodes, Optional<Origin> nsxtLoadBalancer) {
            for (String name : environment.variableNames()) {
                if (name.matches("VSPHERE_VCENTER_(?!PORT$).+")) {
                    throw new ConfException(
                            Origin.of("$" + name),
                            "a vCenter cannot be defined by a variable. Unset it, and add the vCenter to " + file.name()
                                    + ".");
                }
            }
            return new Settings(
                    vcenters(global, sections),
                    categories(labels),
                    new Selectors(
                            selector(nodes, "internal", List.of(AddressMatcher.ANY)),
                            selector(nodes, "external", List.of())),
                    nsxtLoadBalancer);
        }

        private List<Connection> vcenters(Keys global, List<Keys> sections) {
            global.ignore("api-disable", "api-binding");
            Logins logins = new Logins(file, environment, overridden(global, "", "secrets-directory"));
            Optional<String> shared = global.text("server").map(Setting::value);
            List<Keys> all = new ArrayList<>(sections);
            if (shared.isPresent()
                    && sections.stream()
                            .noneMatch(own ->
                                    own.text("server").map(Setting::value).equals(shared))) {
                all.add(global);
            }
            if (all.isEmpty()) {
                throw new ConfException(
                        global.origin(),
                        "no vCenter is named. Add a section [VirtualCenter \"HOST\"] or, in YAML, an entry with a server under \"vcenter:\".");
            }
            Supplier<List<Certificate>> systemRoots = Suppliers.memoize(new Variables(file, environment)::systemRoots);
            return all.stream()
                    .map(own -> Connection.read(new Inherited(own, global), logins, environment, systemRoots, timeout))
                    .toList();
        }

        private Optional<Categories> categories(Keys labels) {
            Optional<Setting<String>> zone = overridden(labels, "LABEL_", "zone");
            Optional<Setting<String>> region = overridden(labels, "LABEL_", "region");
            if (zone.isPresent() != region.isPresent()) {
                file.warn(
                        zone.or(() -> region).orElseThrow().origin(),
                        "zone and region count only together, here and in the CCM. Set the other too.");
            }
            return zone.flatMap(one -> region.map(other -> new Categories(one.value(), other.value())));
        }

        /** As in the CCM: each range, then the port group's name, then the fallback. */
        private Selector selector(Keys nodes, String type, List<AddressMatcher> fallback) {
            String ranges = type + "-network-subnet-cidr";
            List<AddressMatcher> matchers = new ArrayList<>();
            cidrs(nodes.spelling(ranges), overridden(nodes, "NODES_", ranges))
                    .forEach(range -> matchers.add(new AddressMatcher.InRange(range)));
            overridden(nodes, "NODES_", type + "-vm-network-name")
                    .ifPresent(name -> matchers.add(new AddressMatcher.OnNetwork(name)));
            matchers.addAll(fallback);
            return new Selector(matchers, cidrs(nodes.spelling("exclude-" + ranges), nodes.text("exclude-" + ranges)));
        }

        private static List<Setting<Cidr>> cidrs(String key, Optional<Setting<String>> line) {
            return Keys.split(line, ',').stream()
                    .map(item -> item.with(Cidr.parse(item.value())
                            .orElseThrow(() -> Section.invalid(
                                    key,
                                    item,
                                    "Use CIDRs with commas between them, such as 10.0.0.0/16,10.1.0.5/32."))))
                    .toList();
        }

        private Optional<Setting<String>> overridden(Keys section, String prefix, String key) {
            Optional<Setting<String>> written = section.text(key);
            return new Variables(file, environment)
                    .plain("VSPHERE_" + prefix + CaseFormat.LOWER_HYPHEN.to(CaseFormat.UPPER_UNDERSCORE, key))
                    .or(() -> written);
        }
    }
}
