package swarmwright.protocol;

import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import swarmwright.json.Json;

/** One request from standard input, with its options not yet bound. */
public record Request(String module, Map<String, Object> args, boolean checkMode, boolean diff) {
  static final int MAX_DEPTH = 32;
  private static final int MAX_BYTES = 64 << 20;

  private static final int READ_SECONDS = 60;
  private static final String COLLECTION = "swarmwright.docker.";
  private static final Option<String> MODULE = Option.text("module").required();
  private static final Option<Map<String, Object>> ARGS = Option.document("args").orElse(Map.of());
  private static final Option<Boolean> CHECK_MODE = Option.flag("check_mode").orElse(false);
  private static final Option<Boolean> DIFF = Option.flag("diff").orElse(false);

  public static Request read(InputStream in) {
    Args top = Args.bind(List.of(MODULE, ARGS, CHECK_MODE, DIFF), parse(bytes(in)), Map.of());
    return new Request(
        top.get(MODULE).replace(COLLECTION, ""), top.get(ARGS), top.get(CHECK_MODE), top.get(DIFF));
  }

  private static byte[] bytes(InputStream in) {
    FutureTask<byte[]> reading = new FutureTask<>(() -> in.readNBytes(MAX_BYTES + 1));
    Thread reader = new Thread(reading);
    reader.setDaemon(true);
    reader.start();
    try {
      return reading.get(READ_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException | ExecutionException | TimeoutException e) {
      throw malformed("Standard input could not be read to its end within " + READ_SECONDS + " s.");
    }
  }

  private static Map<String, Object> parse(byte[] bytes) {
    if (bytes.length > MAX_BYTES) {
      throw new Failure(
          RequestCode.REQUEST_TOO_LARGE,
          "The request is larger than " + (MAX_BYTES >> 20) + " MiB.");
    }
    try {
      JsonNode request = Json.parse(bytes, MAX_DEPTH);
      if (!request.isObject()) {
        throw malformed(
            request.isMissingNode()
                ? "The request is empty. Send one JSON object on standard input; see --help."
                : "The request must be one JSON object.");
      }
      return Values.mapping(Objects.requireNonNull(Json.plain(request)));
    } catch (StreamConstraintsException e) {
      throw new Failure(
          RequestCode.REQUEST_TOO_LARGE,
          "The request is nested more than "
              + MAX_DEPTH
              + " levels deep, or has a key or number that is too long.");
    } catch (IOException e) {
      throw malformed(explain(String.valueOf(e.getMessage())));
    }
  }

  /** The parser's own wording is advice for programmers, and may quote a secret. */
  private static String explain(String error) {
    Matcher repeated = Pattern.compile("Duplicate field '(.*)'").matcher(error);
    if (repeated.lookingAt()) {
      return "The key " + Suggestions.quote(repeated.group(1)) + " is given twice. Keep one.";
    }
    Matcher place = Pattern.compile("line: (\\d+), column: (\\d+)]$").matcher(error);
    return error.startsWith("Invalid UTF-8")
        ? "The request is not UTF-8 text. Save it as UTF-8."
        : "The request is not valid JSON"
            + (place.find() ? " at line " + place.group(1) + " column " + place.group(2) : "")
            + ". Send one object, with double quotes and without comments or trailing commas.";
  }

  private static Failure malformed(String message) {
    return new Failure(RequestCode.MALFORMED_REQUEST, message);
  }
}
