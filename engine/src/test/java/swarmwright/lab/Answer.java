package swarmwright.lab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import swarmwright.Engine;

/** What the engine answered. */
public record Answer(int status, JsonNode json, String progress) {
  public static Answer of(Exec exec) {
    return new Answer(exec.status(), TestJson.parse(exec.out()), exec.err());
  }

  /** Has an engine in this process serve the request. */
  public static Answer of(Engine engine, byte[] request) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    StringBuilder progress = new StringBuilder();
    int status =
        engine.serve(
            new ByteArrayInputStream(request),
            new PrintStream(out, true, UTF_8),
            line -> progress.append(line).append('\n'));
    return new Answer(status, TestJson.parse(out.toString(UTF_8)), progress.toString());
  }

  public Answer changed() {
    return succeeded(true);
  }

  public Answer unchanged() {
    return succeeded(false);
  }

  /** Asserts exit status 1, the code, and that the message has each of {@code words}. */
  public Answer failed(String code, String... words) {
    assertThat(json.path("code").asText()).as(toString()).isEqualTo(code);
    assertThat(status).as(toString()).isEqualTo(1);
    assertThat(json.path("failed").asBoolean()).isTrue();
    for (String word : words) {
      assertThat(msg()).contains(word);
    }
    return this;
  }

  /** As {@link #failed}, and that the engine says it changed nothing. */
  public Answer refused(String code, String... words) {
    assertThat(json.path("changed").asBoolean()).as(toString()).isFalse();
    return failed(code, words);
  }

  public String msg() {
    return json.path("msg").asText();
  }

  /** Such as "carried move:db", for each. */
  public List<String> verdicts() {
    return json.path("verdicts")
        .valueStream()
        .map(each -> each.path("verdict").asText() + " " + each.path("id").asText())
        .toList();
  }

  /** The option that accepts what a refusal has offered. */
  public String acceptKey() {
    return "accept: " + json.path("accept");
  }

  public String warnings() {
    return json.path("warnings").toString();
  }

  private Answer succeeded(boolean changed) {
    assertThat(status).as(toString()).isZero();
    assertThat(json.path("changed").asBoolean()).as(toString()).isEqualTo(changed);
    return this;
  }
}
