package swarmwright.protocol;

import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A failure for the user. Its message gives the cause, the current state and what to do next. */
public class Failure extends RuntimeException {
  private final Code code;

  public Failure(Code code, String message) {
    super(message);
    this.code = code;
  }

  /**
   * Reports an unexpected exception by its class and location only, as its message could hold a
   * secret.
   */
  public static Failure of(Throwable thrown) {
    if (thrown instanceof Failure failure) {
      return failure;
    }
    String place =
        Stream.of(thrown.getStackTrace())
            .filter(frame -> frame.getClassName().startsWith("swarmwright."))
            .findFirst()
            .map(frame -> " in " + frame.getFileName() + ", line " + frame.getLineNumber())
            .orElse("");
    return new Failure(
        ErrorCode.INTERNAL_ERROR,
        "The engine met an error that it did not expect ("
            + thrown.getClass().getSimpleName()
            + place
            + "). Please report it.");
  }

  /** Returns only the cause, as sentences, for a message that then describes the current state. */
  public String reason() {
    return Words.sentence(getMessage());
  }

  public Code code() {
    return code;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }

  /** Result keys that go with the message. Their own messages pass through {@code wording}. */
  public Map<String, Object> details(UnaryOperator<String> wording) {
    return Map.of();
  }

  public int exitStatus() {
    return code instanceof RequestCode ? 2 : 1;
  }
}
