package io.nodeaddr.gce;

import static com.google.common.base.Strings.isNullOrEmpty;
import static com.google.common.base.Strings.nullToEmpty;
import static java.util.Objects.requireNonNullElse;

import com.google.api.services.compute.model.Instance;
import com.google.api.services.compute.model.InstanceAggregatedList;
import com.google.api.services.compute.model.InstancesScopedList;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.gce.ComputeApi.Listed;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** The zones and regions that one aggregated list may have left out. Not thread-safe. */
final class UnreachableZones {
    /**
     * The warnings with which a list is still complete. Any other, such as {@code LIST_OVERHEAD_QUOTA_EXCEED} or one
     * that the API gains later, may mean that instances were left out.
     */
    private static final Set<String> HARMLESS = Set.of(
            "",
            "NO_RESULTS_ON_PAGE",
            "DEPRECATED_RESOURCE_USED",
            "DEPRECATED_TYPE_USED",
            "EXPERIMENTAL_TYPE_USED",
            "QUOTA_INFO_UNAVAILABLE");

    /** These add nothing on a page that also names the zones that did not answer. */
    private static final Set<String> SUMMARIES = Set.of("UNREACHABLE", "PARTIAL_SUCCESS");

    // The API does not fix the form: a bare name, zones/NAME, or a longer path.
    private static final Pattern PLACE =
            Pattern.compile("(?:^|zones/|regions/)((?:[a-z]+-){1,6}[a-z]+[0-9]+(?:-[a-z0-9]+)?)(?:/|$)");

    /** Stands for a place that is not named, and so could be any zone. */
    private static final String ANYWHERE = "some zones";

    private final Set<String> places = new TreeSet<>();
    private final Set<String> warnings = new TreeSet<>();

    /** The answer for an instance that could be in this zone or region, if the list lacks any of it. */
    Optional<Lookup> within(String area) {
        List<String> unreachable = places.stream()
                .filter(place -> place.equals(ANYWHERE) || Names.isWithin(place, area) || Names.isWithin(area, place))
                .toList();
        String cause = "Compute Engine's list is incomplete: %s did not answer%s."
                .formatted(Text.list(unreachable), warnings.isEmpty() ? "" : " (" + Text.list(warnings) + ")");
        return unreachable.isEmpty() ? Optional.empty() : Optional.of(new Lookup.Unknown(cause));
    }

    /** Records the zones that the page lacks, and returns its instances. */
    List<Listed> readPage(InstanceAggregatedList page) {
        List<Listed> listed = new ArrayList<>();
        List<String> lacking = new ArrayList<>(requireNonNullElse(page.getUnreachables(), List.of()));
        Map<String, InstancesScopedList> scopes = requireNonNullElse(page.getItems(), Map.of());
        scopes.forEach((scope, content) -> {
            String warning = content.getWarning() == null
                    ? ""
                    : nullToEmpty(content.getWarning().getCode());
            List<Instance> instances = requireNonNullElse(content.getInstances(), List.of());
            // An empty zone says so. One that says nothing has not answered.
            if (noteIfHarmful(warning) || (instances.isEmpty() && !warning.equals("NO_RESULTS_ON_PAGE"))) {
                lacking.add(scope);
            }
            for (Instance instance : instances) {
                if (isNullOrEmpty(instance.getName())) {
                    lacking.add(scope);
                } else {
                    listed.add(new Listed(new InstanceRef(Names.lastSegment(scope), instance.getName()), instance));
                }
            }
        });
        String overall =
                page.getWarning() == null ? "" : nullToEmpty(page.getWarning().getCode());
        if (noteIfHarmful(overall) && (lacking.isEmpty() || !SUMMARIES.contains(overall))) {
            places.add(ANYWHERE);
        }
        lacking.stream().map(PLACE::matcher).forEach(place -> places.add(place.find() ? place.group(1) : ANYWHERE));
        return listed;
    }

    private boolean noteIfHarmful(String warning) {
        boolean harmful = !HARMLESS.contains(warning);
        if (harmful) {
            warnings.add(Text.quote(warning));
        }
        return harmful;
    }
}
