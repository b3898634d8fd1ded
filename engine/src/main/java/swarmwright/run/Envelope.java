package swarmwright.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import swarmwright.json.Documents;
import swarmwright.protocol.Failure;
import swarmwright.protocol.RequestCode;

/**
 * What one host's engine sends to another's through Ansible, as text that no template or filter
 * alters.
 */
public final class Envelope {
  private static final int MAX_BYTES = 64 << 20;
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BITS = 128;

  private Envelope() {}

  public static String wrap(Record content) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new DeflaterOutputStream(Base64.getEncoder().wrap(bytes))) {
      out.write(Documents.write(content).getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toString(UTF_8);
  }

  public static <T> T open(String text, Class<T> type) {
    try (InputStream in =
        new InflaterInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(text)))) {
      return Documents.read(new String(in.readNBytes(MAX_BYTES), UTF_8), type);
    } catch (IOException | IllegalArgumentException e) {
      throw altered();
    }
  }

  /**
   * Encrypts a secret for its way through Ansible's results, which may be logged. Ansible never
   * logs the key.
   */
  static String seal(String secret, String key) {
    byte[] nonce = new byte[NONCE_BYTES];
    new SecureRandom().nextBytes(nonce);
    return Base64.getEncoder().encodeToString(nonce)
        + "."
        + Base64.getEncoder()
            .encodeToString(crypt(Cipher.ENCRYPT_MODE, key, nonce, secret.getBytes(UTF_8)));
  }

  static String unseal(String sealed, String key) {
    String[] parts = sealed.split("\\.", 2);
    return new String(
        crypt(
            Cipher.DECRYPT_MODE,
            key,
            Base64.getDecoder().decode(parts[0]),
            Base64.getDecoder().decode(parts[1])),
        UTF_8);
  }

  private static byte[] crypt(int mode, String key, byte[] nonce, byte[] input) {
    try {
      Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
      cipher.init(
          mode,
          new SecretKeySpec(
              MessageDigest.getInstance("SHA-256").digest(key.getBytes(UTF_8)), "AES"),
          new GCMParameterSpec(TAG_BITS, nonce));
      return cipher.doFinal(input);
    } catch (GeneralSecurityException e) {
      throw altered();
    }
  }

  private static Failure altered() {
    return new Failure(
        RequestCode.INVALID_OPTION,
        "Each \"reply\" and the \"handover\" must be passed on as they were returned, with the same"
            + " \"run_key\".");
  }
}
