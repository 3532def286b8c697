package io.nodeaddr.aws;

import io.nodeaddr.cloud.config.Variables;
import io.nodeaddr.cloud.http.Urls;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Section;
import io.nodeaddr.core.model.Setting;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The URLs that replace the SDK's own: {@code [ServiceOverride]} sections first, then variables. */
record Endpoints(List<Endpoint> overrides) {
    private static final String ANY_REGION = "";

    static Endpoints read(ConfFile file, Variables variables, Optional<String> region) {
        List<Endpoint> overrides = new ArrayList<>();
        Set<List<String>> seen = new HashSet<>();
        for (Section section : file.subsections("ServiceOverride")) {
            Setting<String> name = required(section, "Service");
            Setting<String> itsRegion = required(section, "Region");
            Setting<String> url = required(section, "URL");
            Setting<String> signingRegion = required(section, "SigningRegion");
            section.ignore("SigningMethod");
            Optional<Setting<String>> signingName = section.string("SigningName");
            if (!seen.add(List.of(name.value(), itsRegion.value()))) {
                throw new ConfException(
                        section.origin(),
                        "%s in %s is overridden twice. Remove one section."
                                .formatted(Text.quote(name.value()), Text.quote(itsRegion.value())));
            }
            Service.named(name.value()).ifPresent(service -> {
                if (!Regions.isRegion(signingRegion.value())) {
                    throw Section.invalid("SigningRegion", signingRegion, "Use a region such as eu-west-1.");
                }
                String applies = service == Service.EC2IMDS ? ANY_REGION : itsRegion.value();
                region.filter(used -> !applies.equals(ANY_REGION) && !applies.equals(used))
                        .ifPresent(used -> file.warn(
                                itsRegion.origin(),
                                "[%s] has no effect, since the region in use is %s. Correct Region, or remove the section."
                                        .formatted(section.title(), used)));
                signingName
                        .filter(other ->
                                service != Service.EC2IMDS && !other.value().equalsIgnoreCase(service.name()))
                        .ifPresent(other -> file.warn(
                                other.origin(),
                                "nodeaddr ignores SigningName, and signs with the service's own name."));
                overrides.add(new Endpoint(service, applies, parse(url), Optional.of(signingRegion.value())));
            });
        }
        for (Service service : Service.values()) {
            service.variables().stream()
                    .flatMap(name -> variables.plain(name).stream())
                    .findFirst()
                    .ifPresent(url -> overrides.add(new Endpoint(service, ANY_REGION, parse(url), Optional.empty())));
        }
        return new Endpoints(List.copyOf(overrides));
    }

    Optional<Endpoint> find(Service service, String region) {
        return overrides.stream()
                .filter(each -> each.service() == service)
                .filter(each ->
                        each.region().equals(ANY_REGION) || each.region().equals(region))
                .findFirst();
    }

    Optional<URI> metadata() {
        return find(Service.EC2IMDS, ANY_REGION).map(Endpoint::url);
    }

    private static Setting<String> required(Section section, String key) {
        return section.string(key)
                .map(setting -> setting.with(setting.value().strip()))
                .filter(setting -> !setting.value().isEmpty())
                .orElseThrow(() -> new ConfException(
                        section.origin(),
                        "[%s] has no %s. Give it Service, Region, URL and SigningRegion."
                                .formatted(section.title(), key)));
    }

    private static URI parse(Setting<String> url) {
        if (url.value().contains("@")) {
            throw new ConfException(
                    url.origin(), "the URL holds a user name or a password, which AWS does not take. Remove it.");
        }
        return Urls.web(url.value())
                .orElseThrow(() -> Section.invalid("the URL", url, "Use the form https://HOST or https://HOST:PORT."));
    }

    enum Service {
        EC2,
        STS,
        EC2IMDS;

        /** In any case: the CCM wants {@code EC2} from v1.34 on, and {@code ec2} before. */
        static Optional<Service> named(String name) {
            return Arrays.stream(values())
                    .filter(each -> each.name().equalsIgnoreCase(name))
                    .findFirst();
        }

        List<String> variables() {
            return this == EC2IMDS
                    ? List.of("AWS_EC2_METADATA_SERVICE_ENDPOINT")
                    : List.of("AWS_ENDPOINT_URL_" + name(), "AWS_ENDPOINT_URL");
        }
    }

    /** One URL. Its region is the one in which it applies, or empty for all. */
    record Endpoint(Service service, String region, URI url, Optional<String> signingRegion) {}
}
