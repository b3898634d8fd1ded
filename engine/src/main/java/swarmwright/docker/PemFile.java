package swarmwright.docker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.util.encoders.DecoderException;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;
import swarmwright.protocol.Failure;

/**
 * A file of certificates, a key, or both.
 *
 * @param origin the option or variable that named it
 */
record PemFile(String origin, Path path) {
  private static final int MAX_BYTES = 4 << 20;

  List<Certificate> certificates() {
    List<Certificate> found = new ArrayList<>();
    try {
      for (PemObject block : blocks("CERTIFICATE")) {
        found.add(
            CertificateFactory.getInstance("X.509")
                .generateCertificate(new ByteArrayInputStream(block.getContent())));
      }
    } catch (GeneralSecurityException | IOException | DecoderException e) {
      throw unusable("holds a damaged certificate");
    }
    if (found.isEmpty()) {
      throw unusable("holds no PEM certificate");
    }
    return found;
  }

  /** Reads PKCS #8, PKCS #1 or SEC 1, and checks that the key belongs to {@code certificate}. */
  PrivateKey keyOf(Certificate certificate) {
    PublicKey owner = certificate.getPublicKey();
    try {
      PemObject block =
          blocks("(RSA |EC |ENCRYPTED )?PRIVATE KEY").stream()
              .findFirst()
              .orElseThrow(() -> unusable("holds no PEM private key"));
      // The older formats have headers only to name their cipher.
      if (block.getType().startsWith("ENCRYPTED") || !block.getHeaders().isEmpty()) {
        throw unusable("is protected by a passphrase. Make a copy without one, with openssl pkey");
      }
      byte[] pkcs8 =
          block.getType().equals("PRIVATE KEY")
              ? block.getContent()
              : wrap(block.getContent(), owner);
      PrivateKey key =
          KeyFactory.getInstance(owner.getAlgorithm())
              .generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
      if (arePair(key, owner)) {
        return key;
      }
    } catch (GeneralSecurityException
        | IOException
        | DecoderException
        | IllegalArgumentException e) {
      throw unusable(
          "is damaged, or is not the " + owner.getAlgorithm() + " key of the client certificate");
    }
    throw unusable("is not the key of the client certificate");
  }

  private static boolean arePair(PrivateKey key, PublicKey owner) throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(
            switch (owner.getAlgorithm()) {
              case "RSA" -> "SHA256withRSA";
              case "EC" -> "SHA256withECDSA";
              default -> owner.getAlgorithm();
            });
    signature.initSign(key);
    // Java 17 never verifies an EdDSA signature of nothing.
    signature.update((byte) 0);
    byte[] signed = signature.sign();
    signature.initVerify(owner);
    signature.update((byte) 0);
    return signature.verify(signed);
  }

  /** Wraps a bare key in PKCS #8, the only format Java reads, using the public key's algorithm. */
  private static byte[] wrap(byte[] bareKey, PublicKey owner) throws IOException {
    return new PrivateKeyInfo(
            SubjectPublicKeyInfo.getInstance(owner.getEncoded()).getAlgorithm(),
            ASN1Sequence.getInstance(bareKey))
        .getEncoded();
  }

  private List<PemObject> blocks(String label) throws IOException {
    // A file that came through an editor may be indented, or start with a byte order mark.
    String text = text().replace("-----BEGIN", "\n-----BEGIN").replace("-----END", "\n-----END");
    List<PemObject> blocks = new ArrayList<>();
    try (PemReader reader = new PemReader(new StringReader(text))) {
      PemObject block;
      while ((block = reader.readPemObject()) != null) {
        blocks.add(block);
      }
    }
    return blocks.stream().filter(block -> block.getType().matches(label)).toList();
  }

  private String text() {
    if (!Files.isRegularFile(path)) {
      throw unusable("is not a file on the host that runs the task");
    }
    try {
      if (Files.size(path) > MAX_BYTES) {
        throw unusable("is larger than " + (MAX_BYTES >> 20) + " MiB");
      }
      return Files.readString(path, ISO_8859_1);
    } catch (IOException e) {
      throw unusable("cannot be read by this user");
    }
  }

  private Failure unusable(String reason) {
    // People paste a key where its path belongs.
    String shown =
        path.toString().contains("-----BEGIN") ? "PEM text given as a path" : path.toString();
    return new Failure(TlsCode.TLS_FILE_UNUSABLE, shown + " (" + origin + ") " + reason + ".");
  }
}
