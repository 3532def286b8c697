package io.nodeaddr.cloud.http;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import nl.altindag.ssl.util.CertificateUtils;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A certificate for 127.0.0.1, with its key. */
record SelfSigned(PrivateKey key, X509Certificate certificate) {
    /** Day 0 is today. */
    static SelfSigned validOnDay(int day) {
        try {
            KeyPair keys = KeyPairGenerator.getInstance("EC").generateKeyPair();
            X500Name name = new X500Name("CN=test");
            Instant middle = Instant.now().plus(Duration.ofDays(day));
            var signed = new JcaX509v3CertificateBuilder(
                            name,
                            BigInteger.ONE,
                            Date.from(middle.minus(Duration.ofHours(12))),
                            Date.from(middle.plus(Duration.ofHours(12))),
                            name,
                            keys.getPublic())
                    .addExtension(
                            Extension.subjectAlternativeName,
                            false,
                            new GeneralNames(new GeneralName(GeneralName.iPAddress, "127.0.0.1")))
                    .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate()));
            return new SelfSigned(keys.getPrivate(), new JcaX509CertificateConverter().getCertificate(signed));
        } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
            throw new IllegalStateException(e);
        }
    }

    String pem() {
        return CertificateUtils.convertToPem(certificate) + "\n";
    }
}
