package swarmwright.swarm;

import java.math.BigInteger;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A join token, which consists of a digest of the swarm's root certificate and a secret. */
public record JoinToken(String secret) {
  private static final Pattern FORM = Pattern.compile("SWMTKN-(?:1|2-[01])-([0-9a-z]+)-[0-9a-z]+");

  public boolean isWellFormed() {
    return FORM.matcher(secret).matches();
  }

  public boolean isFor(byte[] rootCertificate) {
    Matcher parts = FORM.matcher(secret);
    try {
      return parts.matches()
          && new BigInteger(parts.group(1), 36)
              .equals(
                  new BigInteger(1, MessageDigest.getInstance("SHA-256").digest(rootCertificate)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public String toString() {
    return "a join token";
  }
}
