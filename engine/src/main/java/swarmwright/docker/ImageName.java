package swarmwright.docker;

/** How a service names its image: by a digest, an ID or a tag. Only a tag can move. */
public record ImageName(String text) {
  public boolean hasDigest() {
    return text.contains("@");
  }

  public boolean isId() {
    return text.matches("(sha256:)?[0-9a-f]{12,64}");
  }

  /** The tag as a daemon lists it. */
  public String tag() {
    String familiar =
        text.replaceFirst("^(index\\.)?docker\\.io/", "").replaceFirst("^library/(?=[^/]+$)", "");
    return familiar.matches(".*:[^/]+") ? familiar : familiar + ":latest";
  }

  /** What a daemon lists it under: its short ID or its tag. */
  public String key() {
    return isId() ? shortId(text) : tag();
  }

  /** Empty for Docker's default registry. */
  public String registry() {
    String first = tag().split("/", -1)[0];
    return tag().contains("/") && first.matches("localhost|.*[.:].*") ? first : "";
  }

  /** An image's ID as {@code docker images} shows it. */
  public static String shortId(String id) {
    return id.replaceFirst("^sha256:", "").replaceFirst("(?<=^.{12}).*", "");
  }

  @Override
  public String toString() {
    return isId() ? shortId(text) : text;
  }
}
