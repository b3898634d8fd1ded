package swarmwright.docker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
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
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import swarmwright.protocol.Failure;

/**
 * A file of certificates, a key, or both.
 *
 * @param origin the option or variable that named it
 */
record PemFile(String origin, Path path) {
  private static final int MAX_BYTES = 4 << 20;
  private static final int SEQUENCE = 0x30;
  private static final int OCTET_STRING = 0x04;
  private static final byte[] VERSION_ZERO = {0x02, 1, 0};
  private static final int LONG_LENGTH = 0x80;

  List<Certificate> certificates() {
    List<Certificate> found = new ArrayList<>();
    Matcher block = blocks("CERTIFICATE", text());
    try {
      while (block.find()) {
        found.add(
            CertificateFactory.getInstance("X.509")
                .generateCertificate(new ByteArrayInputStream(bytes(block))));
      }
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw unusable("holds a damaged certificate");
    }
    if (found.isEmpty()) {
      throw unusable("holds no PEM certificate");
    }
    return found;
  }

  /** Reads PKCS #8, PKCS #1 or SEC 1, and checks that the key belongs to {@code certificate}. */
  PrivateKey keyOf(Certificate certificate) {
    String text = text();
    if (text.contains("BEGIN ENCRYPTED PRIVATE KEY") || text.contains("Proc-Type: 4,ENCRYPTED")) {
      throw unusable("is protected by a passphrase. Make a copy without one, with openssl pkey");
    }
    Matcher block = blocks("(?:RSA |EC )?PRIVATE KEY", text);
    if (!block.find()) {
      throw unusable("holds no PEM private key");
    }
    PublicKey owner = certificate.getPublicKey();
    try {
      byte[] pkcs8 =
          block.group(1).equals("PRIVATE KEY") ? bytes(block) : wrap(bytes(block), owner);
      PrivateKey key =
          KeyFactory.getInstance(owner.getAlgorithm())
              .generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
      if (arePair(key, owner)) {
        return key;
      }
    } catch (GeneralSecurityException | IllegalArgumentException e) {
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
    byte[] signed = signature.sign();
    signature.initVerify(owner);
    return signature.verify(signed);
  }

  /** Java reads only PKCS #8: the bare key behind the algorithm that also opens the public key. */
  private static byte[] wrap(byte[] bareKey, PublicKey owner) {
    byte[] info = owner.getEncoded();
    int start = 2 + ((info[1] & LONG_LENGTH) == 0 ? 0 : info[1] & (LONG_LENGTH - 1));
    byte[] algorithm = Arrays.copyOfRange(info, start, start + 2 + info[start + 1]);
    return der(SEQUENCE, VERSION_ZERO, algorithm, der(OCTET_STRING, bareKey));
  }

  private static byte[] der(int tag, byte[]... parts) {
    int length = Stream.of(parts).mapToInt(part -> part.length).sum();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(tag);
    if (length > 0xff) {
      out.write(LONG_LENGTH | 2);
      out.write(length >> 8);
    } else if (length >= LONG_LENGTH) {
      out.write(LONG_LENGTH | 1);
    }
    out.write(length);
    Stream.of(parts).forEach(out::writeBytes);
    return out.toByteArray();
  }

  private static Matcher blocks(String label, String text) {
    return Pattern.compile("-----BEGIN (" + label + ")-----([^-]*)-----END ").matcher(text);
  }

  private static byte[] bytes(Matcher block) {
    return Base64.getMimeDecoder().decode(block.group(2));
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
