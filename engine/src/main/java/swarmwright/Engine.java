package swarmwright;

import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import swarmwright.detour.SocketClient;
import swarmwright.docker.Dialer;
import swarmwright.modules.Operation;
import swarmwright.observe.HostReader;
import swarmwright.platform.Time;
import swarmwright.probe.KernelWire;
import swarmwright.protocol.Args;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Request;
import swarmwright.protocol.Result;
import swarmwright.run.MailFolder;
import swarmwright.run.Mailbox;
import swarmwright.run.Session;
import swarmwright.safety.HostScript;

/** Serves one request: JSON in, exactly one JSON object out. */
public record Engine(
    Dialer dialer,
    Time time,
    List<Object> devices,
    HostReader hostReader,
    Function<Path, Mailbox> mailboxes,
    Map<String, String> environment) {
  public Engine(Dialer dialer, Time time, Map<String, String> environment) {
    this(
        dialer,
        time,
        List.of(new KernelWire(), new SocketClient()),
        new HostScript(),
        MailFolder::new,
        environment);
  }

  /** Returns the exit status. */
  public int serve(InputStream in, PrintStream out, Consumer<String> progress) {
    Result result = new Result();
    int status = 0;
    try {
      Request request = Request.read(in);
      Operation operation = Operations.named(request.module());
      Args args = Args.bind(Operations.optionsOf(operation), request.args(), environment);
      result.hide(args.secrets());
      try (Session session =
          new Session(
              request, args, result, dialer, time, devices, hostReader, mailboxes, progress)) {
        operation.perform(session);
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      Failure failure = Failure.of(e);
      result.fail(failure);
      status = failure.exitStatus();
    }
    out.println(result.toJson());
    return status;
  }
}
