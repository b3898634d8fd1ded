package swarmwright.member;

import java.math.BigInteger;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import swarmwright.docker.Docker;

/** A join token: a secret, behind a digest of the swarm's root certificate. */
record JoinToken(String secret) {
  private static final Pattern FORM = Pattern.compile("SWMTKN-(?:1|2-[01])-([0-9a-z]+)-[0-9a-z]+");

  boolean isWellFormed() {
    return FORM.matcher(secret).matches();
  }

  boolean isFor(byte[] rootCertificate) {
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

  /**
   * The role that it grants in a manager's swarm; empty if it is not one of that swarm's tokens.
   */
  Optional<Role> roleIn(Docker manager) {
    if (secret.equals(manager.swarm().workerToken())) {
      return Optional.of(Role.WORKER);
    }
    return secret.equals(manager.swarm().managerToken())
        ? Optional.of(Role.MANAGER)
        : Optional.empty();
  }

  @Override
  public String toString() {
    return "a join token";
  }
}
