package io.nodeaddr.controller.kube;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.base.CharMatcher;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.UserFacingException;
import io.nodeaddr.core.cert.ServingRequest;
import io.nodeaddr.core.cert.ServingRequest.Algorithm;
import io.nodeaddr.core.model.IpAddress;
import java.io.IOException;
import java.io.StringReader;
import java.net.InetAddress;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.ASN1String;
import org.bouncycastle.asn1.edec.EdECObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.Attribute;
import org.bouncycastle.asn1.pkcs.CertificationRequest;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.RSAPublicKey;
import org.bouncycastle.asn1.sec.SECObjectIdentifiers;
import org.bouncycastle.asn1.x500.AttributeTypeAndValue;
import org.bouncycastle.asn1.x500.RDN;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.pkcs.PKCS10CertificationRequest;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;

/**
 * Reads a PKCS#10 request from a node that may be hostile. It takes only the one shape that a kubelet sends, so that
 * the signer, which has another parser, cannot see anything that was not seen here.
 */
final class CsrParser {
    static final int LARGEST = 16 * 1024;
    private static final int LARGEST_RSA_KEY = 8192;
    private static final String PEM_TYPE = "CERTIFICATE REQUEST";
    private static final CharMatcher VISIBLE_ASCII = CharMatcher.inRange('!', '~');
    private static final Map<ASN1ObjectIdentifier, Integer> CURVES = Map.of(
            SECObjectIdentifiers.secp256r1,
            256,
            SECObjectIdentifiers.secp384r1,
            384,
            SECObjectIdentifiers.secp521r1,
            521);
    private static final Map<ASN1ObjectIdentifier, String> SIGNATURES = Map.of(
            X9ObjectIdentifiers.ecdsa_with_SHA256, "SHA256withECDSA",
            X9ObjectIdentifiers.ecdsa_with_SHA384, "SHA384withECDSA",
            X9ObjectIdentifiers.ecdsa_with_SHA512, "SHA512withECDSA",
            PKCSObjectIdentifiers.sha256WithRSAEncryption, "SHA256withRSA",
            PKCSObjectIdentifiers.sha384WithRSAEncryption, "SHA384withRSA",
            PKCSObjectIdentifiers.sha512WithRSAEncryption, "SHA512withRSA",
            EdECObjectIdentifiers.id_Ed25519, "Ed25519");

    private final List<String> dnsNames = new ArrayList<>();
    private final List<IpAddress> ips = new ArrayList<>();
    private final List<String> unexpected = new ArrayList<>();

    private CsrParser() {}

    /** Throws {@link UserFacingException}, and nothing else, if {@code base64} is no such request. */
    static ServingRequest parse(String requester, List<String> groups, List<String> usages, String base64) {
        if (base64.length() > LARGEST * 4 / 3) {
            throw new UserFacingException("The request is larger than 16 KiB, which a kubelet's never is.");
        }
        try {
            PKCS10CertificationRequest request =
                    onlyRequestIn(new String(Base64.getDecoder().decode(base64), US_ASCII));
            CsrParser names = new CsrParser();
            names.readAttributes(request.getAttributes());
            ServingRequest.Key key = keyOf(request.getSubjectPublicKeyInfo());
            return new ServingRequest(
                    requester,
                    List.copyOf(groups),
                    List.copyOf(usages),
                    subjectOf(request),
                    key,
                    key.bits() <= LARGEST_RSA_KEY && isSigned(request, key.algorithm()),
                    List.copyOf(names.dnsNames),
                    List.copyOf(names.ips),
                    List.copyOf(names.unexpected));
        } catch (IOException | RuntimeException | StackOverflowError e) {
            // Bouncy Castle reports bad ASN.1 in many ways, and recurses as deeply as it is nested.
            throw new UserFacingException(
                    "The request is not one well-formed PEM block of PKCS#10, as a kubelet's is.");
        }
    }

    private static PKCS10CertificationRequest onlyRequestIn(String pem) throws IOException {
        try (PemReader reader = new PemReader(new StringReader(pem))) {
            PemObject block = reader.readPemObject();
            // Parsers differ on headers, on text around a block and on which of two blocks counts, so allow none.
            String exact = "-----BEGIN %s-----%s-----END %s-----"
                    .formatted(
                            PEM_TYPE,
                            block == null ? "" : Base64.getEncoder().encodeToString(block.getContent()),
                            PEM_TYPE);
            if (block == null || !pem.replaceAll("[\\r\\n]", "").equals(exact)) {
                throw new IOException("not exactly one request");
            }
            PKCS10CertificationRequest request = new PKCS10CertificationRequest(block.getContent());
            if (!Arrays.equals(request.toASN1Structure().getEncoded(ASN1Encoding.DER), block.getContent())) {
                throw new IOException("not DER");
            }
            return request;
        }
    }

    private static List<String> subjectOf(PKCS10CertificationRequest request) {
        List<String> subject = new ArrayList<>();
        for (RDN part : request.getSubject().getRDNs()) {
            for (AttributeTypeAndValue attribute : part.getTypesAndValues()) {
                ASN1ObjectIdentifier type = attribute.getType();
                String name = type.equals(BCStyle.CN) ? "CN" : type.equals(BCStyle.O) ? "O" : type.getId();
                subject.add(name + "=" + ((ASN1String) attribute.getValue()).getString());
            }
        }
        return subject;
    }

    private void readAttributes(Attribute[] attributes) throws IOException {
        boolean seen = false;
        for (Attribute attribute : attributes) {
            ASN1Encodable[] values = attribute.getAttributeValues();
            if (seen
                    || values.length != 1
                    || !attribute.getAttrType().equals(PKCSObjectIdentifiers.pkcs_9_at_extensionRequest)) {
                unexpected.add("attribute " + attribute.getAttrType());
            } else {
                seen = true;
                readExtensions(Extensions.getInstance(values[0]));
            }
        }
    }

    private void readExtensions(Extensions extensions) throws IOException {
        for (ASN1ObjectIdentifier id : extensions.getExtensionOIDs()) {
            if (!id.equals(Extension.subjectAlternativeName)) {
                unexpected.add("extension " + id);
                continue;
            }
            GeneralNames names = GeneralNames.fromExtensions(extensions, id);
            // To the request around it this is an opaque string, so its encoding has not been checked yet.
            if (!Arrays.equals(
                    names.getEncoded(ASN1Encoding.DER),
                    extensions.getExtension(id).getExtnValue().getOctets())) {
                throw new IOException("not DER");
            }
            for (GeneralName name : names.getNames()) {
                switch (name.getTagNo()) {
                    case GeneralName.dNSName -> readDnsName(name.getName().toString());
                    case GeneralName.iPAddress ->
                        ips.add(IpAddress.of(InetAddress.getByAddress(
                                ASN1OctetString.getInstance(name.getName()).getOctets())));
                    case GeneralName.rfc822Name ->
                        unexpected.add(
                                "the e-mail SAN " + Text.quote(name.getName().toString()));
                    case GeneralName.uniformResourceIdentifier ->
                        unexpected.add(
                                "the URI SAN " + Text.quote(name.getName().toString()));
                    default -> unexpected.add("a SAN of type " + name.getTagNo());
                }
            }
        }
    }

    private void readDnsName(String name) {
        if (!name.isEmpty() && VISIBLE_ASCII.matchesAllOf(name)) {
            dnsNames.add(name);
        } else {
            unexpected.add("the malformed DNS SAN " + Text.quote(name));
        }
    }

    private static ServingRequest.Key keyOf(SubjectPublicKeyInfo info) throws IOException {
        ASN1ObjectIdentifier algorithm = info.getAlgorithm().getAlgorithm();
        if (algorithm.equals(PKCSObjectIdentifiers.rsaEncryption)) {
            return new ServingRequest.Key(
                    Algorithm.RSA,
                    RSAPublicKey.getInstance(info.parsePublicKey()).getModulus().bitLength());
        }
        if (algorithm.equals(X9ObjectIdentifiers.id_ecPublicKey)
                && info.getAlgorithm().getParameters() instanceof ASN1ObjectIdentifier curve) {
            return new ServingRequest.Key(Algorithm.ECDSA, CURVES.getOrDefault(curve, 0));
        }
        return new ServingRequest.Key(
                algorithm.equals(EdECObjectIdentifiers.id_Ed25519) ? Algorithm.ED25519 : Algorithm.OTHER, 0);
    }

    /** With the JDK's providers, since Bouncy Castle's own would load hundreds of classes for it. */
    private static boolean isSigned(PKCS10CertificationRequest request, Algorithm algorithm) throws IOException {
        String scheme = SIGNATURES.get(request.getSignatureAlgorithm().getAlgorithm());
        if (scheme == null) {
            return false;
        }
        try {
            PublicKey key = KeyFactory.getInstance(algorithm == Algorithm.ECDSA ? "EC" : algorithm.name())
                    .generatePublic(new X509EncodedKeySpec(
                            request.getSubjectPublicKeyInfo().getEncoded()));
            CertificationRequest signed = request.toASN1Structure();
            Signature signature = Signature.getInstance(scheme);
            signature.initVerify(key);
            signature.update(signed.getCertificationRequestInfo().getEncoded(ASN1Encoding.DER));
            return signature.verify(request.getSignature());
        } catch (GeneralSecurityException e) {
            return false;
        }
    }
}
