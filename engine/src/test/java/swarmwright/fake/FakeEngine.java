package swarmwright.fake;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.dockerjava.transport.DockerHttpClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import swarmwright.Engine;
import swarmwright.docker.BufferedResponse;
import swarmwright.docker.Connection;
import swarmwright.lab.Answer;
import swarmwright.lab.TestJson;
import swarmwright.protocol.Request;

/** Runs the engine in this process against a fake swarm, with a fault at one write if asked. */
public final class FakeEngine {
  /** What can happen to a write. */
  public enum Fault {
    NONE,
    KILL_BEFORE,
    KILL_AFTER,
    REPLY_LOST,
    LEADER_LOST,
    REJECTED
  }

  /** Ends a run as SIGKILL would: the engine does not catch it, and nothing more gets through. */
  public static final class Killed extends Error {}

  public final List<String> requests = new ArrayList<>();

  private final FakeSwarm swarm;
  private final Fault fault;
  private int writesLeft;
  private boolean dead;
  private Duration leaderlessUntil = Duration.ZERO;

  public FakeEngine(FakeSwarm swarm, Fault fault, int atWrite) {
    this.swarm = swarm;
    this.fault = fault;
    this.writesLeft = atWrite;
  }

  public FakeEngine(FakeSwarm swarm) {
    this(swarm, Fault.NONE, 0);
  }

  public Answer ingress(int node, String args, boolean checkMode) {
    return serve(
        TestJson.request("swarm_ingress", args, "tcp://n" + node + ":2375", checkMode)
            .getBytes(UTF_8));
  }

  public Answer serve(byte[] request) {
    return Answer.of(new Engine(this::dial, swarm.time, Map.of()), request);
  }

  private DockerHttpClient dial(Connection connection) {
    int node = Integer.parseInt(connection.host().replaceAll("tcp://n|:2375", ""));
    return new DockerHttpClient() {
      @Override
      public Response execute(Request request) {
        try {
          JsonNode body =
              TestJson.parse(
                  request.body() == null ? "" : new String(request.body().readAllBytes(), UTF_8));
          FakeSwarm.Reply reply =
              send(
                  node,
                  request.method() + " " + request.path().replaceFirst("/v[\\d.]+", ""),
                  body);
          return new BufferedResponse(
              reply.status(),
              Map.of("Api-Version", List.of("1.45")),
              reply.body().toString().getBytes(UTF_8));
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }

      @Override
      public void close() {}
    };
  }

  private FakeSwarm.Reply send(int node, String request, JsonNode body) {
    Fault now = !request.startsWith("GET") && --writesLeft == 0 ? fault : Fault.NONE;
    dead |= now == Fault.KILL_BEFORE;
    if (dead) {
      throw new Killed();
    }
    requests.add(request);
    if (now == Fault.LEADER_LOST) {
      leaderlessUntil = swarm.time.uptime().plusSeconds(12);
    }
    if (swarm.time.uptime().compareTo(leaderlessUntil) < 0) {
      return error(500, "rpc error: code = Unknown desc = The swarm does not have a leader.");
    }
    if (now == Fault.REJECTED) {
      return error(400, "rejected on purpose");
    }
    FakeSwarm.Reply reply = swarm.handle(node, request, body);
    dead = now == Fault.KILL_AFTER;
    if (dead) {
      throw new Killed();
    }
    return now == Fault.REPLY_LOST ? error(504, "context deadline exceeded") : reply;
  }

  private static FakeSwarm.Reply error(int status, String message) {
    return new FakeSwarm.Reply(status, TestJson.object("{}").put("message", message));
  }
}
