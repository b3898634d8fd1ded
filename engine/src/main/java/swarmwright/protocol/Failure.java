package swarmwright.protocol;

import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A failure that is fit to show: its message gives the cause, the state and the way on. */
public class Failure extends RuntimeException {
  private final Code code;

  public Failure(Code code, String message) {
    super(message);
    this.code = code;
  }

  /** A defect is reported by its kind and place; its message might quote anything. */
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

  /** The cause alone, in sentences, for a message that goes on to say how things stand. */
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
