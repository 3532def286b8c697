package io.nodeaddr.cloud.http;

import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.util.Map;

/** The check of a client certificate, for a cloud or the API server. TLS libraries take any key beside it. */
public final class KeyPairs {
    private static final Map<String, String> SIGNATURES = Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA");

    private KeyPairs() {}

    public static boolean match(PrivateKey key, Certificate certificate) {
        try {
            Signature proof = Signature.getInstance(SIGNATURES.getOrDefault(key.getAlgorithm(), key.getAlgorithm()));
            proof.initSign(key);
            proof.update((byte) 0); // the JDK verifies no Ed25519 signature of an empty message
            byte[] signature = proof.sign();
            proof.initVerify(certificate.getPublicKey());
            proof.update((byte) 0);
            return proof.verify(signature);
        } catch (GeneralSecurityException e) {
            return false;
        }
    }
}
