package swarmwright.protocol;

import java.util.Map;

/** A failure that is fit to show: its message gives the cause, the state and the way on. */
public class Failure extends RuntimeException {
  private final Code code;

  public Failure(Code code, String message) {
    super(message);
    this.code = code;
  }

  public Code code() {
    return code;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }

  /** Result keys that go with the message. */
  public Map<String, Object> details() {
    return Map.of();
  }

  public int exitStatus() {
    return code instanceof RequestCode ? 2 : 1;
  }
}
