package io.nodeaddr.controller.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.common.primitives.Bytes;
import io.fabric8.kubernetes.api.model.certificates.v1.CertificateSigningRequest;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.IpAddress;
import java.security.KeyPair;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DERIA5String;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.DERUTF8String;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RequestTableTest {
    private static final String MALFORMED = "not one well-formed PEM block";
    private static final String BAD_SIGNATURE = "The signature is not valid";
    private static final KeyPair RSA = Csr.keys("RSA", 2048);

    static Stream<Arguments> honest() {
        return Stream.of(
                arguments("P-256", new Csr()),
                arguments("P-384", new Csr().signed(Csr.keys("EC", 384), "SHA384withECDSA")),
                arguments("P-521", new Csr().signed(Csr.keys("EC", 521), "SHA512withECDSA")),
                arguments("Ed25519", new Csr().signed(Csr.keys("Ed25519", 255), "Ed25519")),
                arguments(
                        "RSA",
                        usages("key encipherment", "digital signature", "server auth")
                                .signed(RSA, "SHA256withRSA")),
                arguments("CRLF", new Csr().changePem(pem -> pem.replace("\n", "\r\n"))));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("honest")
    void aKubeletsRequestIsSoundAndKeepsTheVersionThatWasChecked(String kind, Csr csr) {
        CertificateSigningRequest object = csr.build();

        RequestView view = read(object).orElseThrow();

        assertThat(view.flaws()).isEmpty();
        RequestView.Sound sound = view.sound().orElseThrow();
        assertThat(sound.request().dnsNames()).containsExactly("n1");
        assertThat(sound.request().ips()).containsExactly(IpAddress.of("10.1.0.1"));
        assertThat(sound.object())
                .contains("\"resourceVersion\":\"42\"", object.getSpec().getRequest());
    }

    static Stream<Arguments> badEncodings() {
        byte[] nested = Bytes.concat(
                Collections.nCopies(2500, new byte[] {0x30, (byte) 0x80}).toArray(byte[][]::new));
        byte[] deep = Bytes.concat(nested, new byte[nested.length]);
        return Stream.of(
                arguments("empty", pem(pem -> ""), MALFORMED),
                arguments("no PEM", pem(pem -> "hello"), MALFORMED),
                arguments("cut short", pem(pem -> pem.substring(0, 200)), MALFORMED),
                arguments("oversized", pem(pem -> pem + "\n".repeat(17_000)), "larger than 16 KiB"),
                arguments("two blocks", pem(pem -> pem + pem), MALFORMED),
                arguments("text before", pem(pem -> "note\n" + pem), MALFORMED),
                arguments("text after", pem(pem -> pem + "note"), MALFORMED),
                arguments("a header", pem(pem -> pem.replaceFirst("\n", "\nKey: value\n\n")), MALFORMED),
                arguments("another type", pem(pem -> pem.replace(" CERT", " NEW CERT")), MALFORMED),
                arguments("bytes after the DER", der(der -> Bytes.concat(der, new byte[] {5, 0})), MALFORMED),
                arguments("half the DER", der(der -> Arrays.copyOf(der, der.length / 2)), MALFORMED),
                arguments("a length of 2 GiB", der(der -> new byte[] {0x30, (byte) 0x84, 0x7f, -1, -1, -1}), MALFORMED),
                arguments("BER", der(RequestTableTest::withIndefiniteLength), MALFORMED),
                arguments("deep nesting", der(der -> deep), MALFORMED),
                arguments("deep nesting in the SANs", new Csr().rawSans(deep), MALFORMED),
                arguments(
                        "BER in the SANs",
                        new Csr().rawSans(withIndefiniteLength(Csr.encoded(new GeneralNames(Csr.IP)))),
                        MALFORMED));
    }

    static Stream<Arguments> badContents() {
        ASN1ObjectIdentifier extensionRequest = PKCSObjectIdentifiers.pkcs_9_at_extensionRequest;
        GeneralNames other = new GeneralNames(new GeneralName(GeneralName.dNSName, "n2"));
        Extensions second = new Extensions(new Extension(Extension.subjectAlternativeName, false, Csr.encoded(other)));
        return Stream.of(
                arguments(
                        "a CA",
                        new Csr().extension(Extension.basicConstraints, new BasicConstraints(true)),
                        "extension 2.5.29.19"),
                arguments(
                        "two SAN extensions", new Csr().extension(Extension.subjectAlternativeName, other), MALFORMED),
                arguments(
                        "two lists of extensions",
                        new Csr().attribute(extensionRequest, second),
                        "attribute " + extensionRequest),
                arguments("an empty attribute", new Csr().attribute(extensionRequest), "attribute " + extensionRequest),
                arguments(
                        "a password",
                        new Csr().attribute(PKCSObjectIdentifiers.pkcs_9_at_challengePassword, new DERUTF8String("x")),
                        "attribute 1.2.840.113549.1.9.7"),
                arguments(
                        "URI",
                        san(GeneralName.uniformResourceIdentifier, new DERIA5String("spiffe://a/b")),
                        "URI SAN \"spiffe://a/b\""),
                arguments(
                        "a long URI",
                        san(GeneralName.uniformResourceIdentifier, new DERIA5String("x".repeat(9000))),
                        "URI SAN"),
                arguments("e-mail", san(GeneralName.rfc822Name, new DERIA5String("a@b\nc")), "e-mail SAN \"a@b\\nc\""),
                arguments("directory name", san(GeneralName.directoryName, new X500Name("CN=x")), "a SAN of type 4"),
                arguments(
                        "other name", san(GeneralName.otherName, new DERSequence(extensionRequest)), "a SAN of type 0"),
                arguments("IP of 0 bytes", san(GeneralName.iPAddress, new DEROctetString(new byte[0])), MALFORMED),
                arguments("IP of 5 bytes", san(GeneralName.iPAddress, new DEROctetString(new byte[5])), MALFORMED),
                arguments("IP with a mask", san(GeneralName.iPAddress, new DEROctetString(new byte[8])), MALFORMED),
                arguments("non-ASCII name", dns("n\u00e91"), "malformed DNS SAN"),
                arguments("NUL in a name", dns("n1\0.example"), "malformed DNS SAN \"n1\\u0000.example\""),
                arguments("empty name", dns(""), "malformed DNS SAN"),
                arguments("wildcard", dns("*.example"), "is reserved"),
                arguments("the API server's name", dns("Kubernetes.default.svc"), "is reserved"),
                arguments("no SAN", new Csr().sans(), "It has 0 DNS and IP SANs"),
                arguments(
                        "too many SANs",
                        new Csr().sans(Collections.nCopies(101, Csr.IP).toArray(GeneralName[]::new)),
                        "It has 101"));
    }

    static Stream<Arguments> badCredentials() {
        KeyPair mismatched = new KeyPair(RSA.getPublic(), Csr.keys("RSA", 1024).getPrivate());
        return Stream.of(
                arguments("RSA-1024", new Csr().signed(Csr.keys("RSA", 1024), "SHA256withRSA"), "The key must be"),
                arguments("DSA", new Csr().signed(Csr.keys("DSA", 2048), "SHA256withDSA"), "The key must be"),
                arguments("Ed448", new Csr().signed(Csr.keys("Ed448", 448), "Ed448"), "The key must be"),
                arguments("SHA-1", new Csr().signed(Csr.keys("EC", 256), "SHA1withECDSA"), BAD_SIGNATURE),
                arguments("MD5", new Csr().signed(RSA, "MD5withRSA"), BAD_SIGNATURE),
                arguments("another key's signature", new Csr().signed(mismatched, "SHA256withRSA"), BAD_SIGNATURE),
                arguments("a changed signature", der(RequestTableTest::withLastBitFlipped), BAD_SIGNATURE),
                arguments("another node", new Csr().subject("O=system:nodes,CN=system:node:n2"), "The subject is"),
                arguments("no organisation", new Csr().subject("CN=" + Csr.REQUESTER), "The subject is"),
                arguments(
                        "two organisations",
                        new Csr().subject("O=system:masters+O=system:nodes,CN=" + Csr.REQUESTER),
                        "The subject is"),
                arguments(
                        "a person",
                        new Csr()
                                .subject("O=system:nodes,CN=alice")
                                .changeObject(csr -> csr.getSpec().setUsername("alice")),
                        "is not a node"),
                arguments(
                        "no requester",
                        new Csr().changeObject(csr -> csr.getSpec().setUsername(null)),
                        "is not a node"),
                arguments(
                        "not in system:nodes",
                        new Csr().changeObject(csr -> csr.getSpec().setGroups(List.of("system:authenticated"))),
                        "is not a node"),
                arguments(
                        "client auth too", usages("digital signature", "server auth", "client auth"), "The usages are"),
                arguments("no usage", usages(), "The usages are"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource({"badEncodings", "badContents", "badCredentials"})
    void anythingElseIsFlawedAndTheFlawIsOneShortLine(String kind, Csr csr, String flaw) {
        RequestView view = read(csr.build()).orElseThrow();

        assertThat(view.sound()).isEmpty();
        assertThat(view.flaws())
                .anyMatch(each -> each.contains(flaw))
                .allMatch(each -> each.length() < 700 && each.equals(Text.printable(each)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Approved", "Denied", "Failed"})
    void aDecidedRequestIsNotPending(String condition) {
        assertThat(read(new Csr()
                        .build()
                        .edit()
                        .withNewStatus()
                        .addNewCondition()
                        .withType(condition)
                        .endCondition()
                        .endStatus()
                        .build()))
                .isEmpty();
    }

    @Test
    void anotherSignersRequestIsLeftAlone() {
        assertThat(read(new Csr()
                        .changeObject(csr -> csr.getSpec().setSignerName("kubernetes.io/kube-apiserver-client"))
                        .build()))
                .isEmpty();
    }

    private static Optional<RequestView> read(CertificateSigningRequest object) {
        return new SlimCsr(object).pending();
    }

    private static Csr pem(UnaryOperator<String> change) {
        return new Csr().changePem(change);
    }

    private static Csr der(UnaryOperator<byte[]> change) {
        return new Csr().changeDer(change);
    }

    private static Csr san(int type, ASN1Encodable value) {
        return new Csr().sans(Csr.NAME, new GeneralName(type, value));
    }

    private static Csr dns(String name) {
        return san(GeneralName.dNSName, new DERIA5String(name));
    }

    private static Csr usages(String... usages) {
        return new Csr().changeObject(csr -> csr.getSpec().setUsages(List.of(usages)));
    }

    private static byte[] withIndefiniteLength(byte[] sequence) {
        int header = 2 + (sequence[1] < 0 ? sequence[1] & 0x7f : 0);
        return Bytes.concat(
                new byte[] {0x30, (byte) 0x80}, Arrays.copyOfRange(sequence, header, sequence.length), new byte[2]);
    }

    private static byte[] withLastBitFlipped(byte[] der) {
        der[der.length - 1] ^= 1;
        return der;
    }
}
