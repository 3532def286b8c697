package io.nodeaddr.controller.kube;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.certificates.v1.CertificateSigningRequest;
import io.fabric8.kubernetes.api.model.certificates.v1.CertificateSigningRequestCondition;
import io.fabric8.kubernetes.api.model.certificates.v1.CertificateSigningRequestSpec;
import io.fabric8.kubernetes.api.model.certificates.v1.CertificateSigningRequestStatus;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Kind;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import io.nodeaddr.core.UserFacingException;
import io.nodeaddr.core.cert.ServingCertPolicy;
import io.nodeaddr.core.cert.ServingRequest;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.json.JsonMapper;

/** A certificate request as the informer holds it. It is checked on arrival, and of an invalid one only the errors are kept. */
@Group("certificates.k8s.io")
@Version("v1")
@Kind("CertificateSigningRequest")
@Plural("certificatesigningrequests")
@JsonDeserialize(using = SlimCsr.Reader.class)
final class SlimCsr implements HasMetadata {
    static final String SIGNER = "kubernetes.io/kubelet-serving";

    /** Timestamps have whole seconds. Ties go by resourceVersion, which is a number on every API server. */
    static final Comparator<SlimCsr> OLDEST_FIRST = Comparator.comparing((SlimCsr each) -> each.created)
            .thenComparingInt(each -> each.version.length())
            .thenComparing(each -> each.version)
            .thenComparing(each -> each.name);

    private static final Set<String> FINAL_CONDITIONS = Set.of("Approved", "Denied", "Failed");

    private final String name;
    private final String version;
    private final Instant created;
    private final Optional<RequestView> pending;
    private final Optional<Approval> approval;

    SlimCsr(CertificateSigningRequest object) {
        name = Strings.nullToEmpty(object.getMetadata().getName());
        version = Strings.nullToEmpty(object.getMetadata().getResourceVersion());
        created = Optional.ofNullable(object.getMetadata().getCreationTimestamp())
                .map(Instant::parse)
                .orElse(Instant.EPOCH);
        CertificateSigningRequestStatus status =
                requireNonNullElse(object.getStatus(), new CertificateSigningRequestStatus());
        Set<String> verdicts = status.getConditions().stream()
                .map(CertificateSigningRequestCondition::getType)
                .filter(FINAL_CONDITIONS::contains)
                .collect(Collectors.toSet());
        boolean ours = SIGNER.equals(object.getSpec().getSignerName());
        pending = ours && verdicts.isEmpty() && status.getCertificate() == null
                ? Optional.of(check(object, created))
                : Optional.empty();
        approval = ours && verdicts.equals(Set.of("Approved"))
                ? Optional.of(new Approval(name, requesterOf(object), created))
                : Optional.empty();
    }

    String name() {
        return name;
    }

    /** Nothing for a request that is decided, or another signer's. */
    Optional<RequestView> pending() {
        return pending;
    }

    /** Nothing for a request that is not approved, or that the signer then refused. */
    Optional<Approval> approval() {
        return approval;
    }

    static String requesterOf(CertificateSigningRequest object) {
        return Strings.nullToEmpty(object.getSpec().getUsername());
    }

    private static RequestView check(CertificateSigningRequest object, Instant created) {
        CertificateSigningRequestSpec spec = object.getSpec();
        List<String> flaws;
        Optional<RequestView.Sound> sound = Optional.empty();
        try {
            ServingRequest request =
                    CsrParser.parse(requesterOf(object), spec.getGroups(), spec.getUsages(), spec.getRequest());
            flaws = ServingCertPolicy.flaws(request);
            if (flaws.isEmpty()) {
                sound = Optional.of(
                        new RequestView.Sound(request, JsonMapper.shared().writeValueAsString(object)));
            }
        } catch (UserFacingException e) {
            flaws = List.of(String.valueOf(e.getMessage()));
        }
        return new RequestView(
                object.getMetadata().getName(),
                object.getMetadata().getUid(),
                requesterOf(object),
                flaws,
                sound,
                created);
    }

    @Override
    public ObjectMeta getMetadata() {
        ObjectMeta metadata = new ObjectMeta();
        metadata.setName(name);
        metadata.setResourceVersion(version);
        return metadata;
    }

    @Override
    public void setMetadata(ObjectMeta metadata) {
        throw new UnsupportedOperationException("a cached request is read-only");
    }

    @Override
    public void setApiVersion(String version) {}

    static final class Reader extends ValueDeserializer<SlimCsr> {
        @Override
        public SlimCsr deserialize(JsonParser json, DeserializationContext context) {
            return new SlimCsr(context.readValue(json, CertificateSigningRequest.class));
        }
    }
}
