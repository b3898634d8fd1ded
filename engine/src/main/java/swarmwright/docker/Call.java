package swarmwright.docker;

/** A request that is about to be sent. */
public record Call(String method, String path) {
  public boolean isWrite() {
    return !method.equals("GET");
  }

  @Override
  public String toString() {
    return method + " " + path.split("\\?", -1)[0];
  }
}
