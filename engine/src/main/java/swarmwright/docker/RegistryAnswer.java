package swarmwright.docker;

/** What a registry says of a tag, to a daemon that gives no credentials. */
public record RegistryAnswer(Kind kind, String digest) {
  /** A registry that does not answer, or lacks the tag, leaves each node with its own image. */
  public enum Kind {
    FOUND,
    DENIED,
    LACKING,
    SILENT
  }
}
