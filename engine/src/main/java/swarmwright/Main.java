package swarmwright;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import swarmwright.docker.Transports;
import swarmwright.json.Documents;
import swarmwright.modules.Operation;
import swarmwright.platform.Time;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Option;
import swarmwright.protocol.RequestCode;
import swarmwright.protocol.Result;

/** The command line. */
public final class Main {
  private static final String USAGE =
      """
      Usage: java -jar swarmwright-engine.jar [--help | --version | --describe] < REQUEST

      Reads one JSON request from standard input, and writes one JSON result to standard
      output. Progress goes to standard error.

        {"module": "swarm_ingress", "args": {"subnet": "10.40.0.0/22", "strategy": "stop"},
         "check_mode": false, "diff": false}

      --describe prints the options of every module, as JSON.
      Exit status: 0 success, 1 refused or failed, 2 malformed request.

      Modules:\
      """;

  private Main() {}

  public static void main(String[] arguments) {
    PrintStream out = new PrintStream(System.out, true, UTF_8);
    int status = 0;
    switch (String.join(" ", arguments)) {
      case "" ->
          status =
              new Engine(Transports::dial, Time.SYSTEM, System.getenv())
                  .serve(System.in, out, System.err::println);
      case "--help", "-h" ->
          out.println(
              Operations.all().stream()
                  .map(Operation::name)
                  .collect(Collectors.joining("\n  ", USAGE + "\n  ", "")));
      case "--version" ->
          out.println("swarmwright-engine " + Main.class.getPackage().getImplementationVersion());
      case "--describe" -> {
        Map<String, Object> modules = new TreeMap<>();
        Operations.all()
            .forEach(each -> modules.put(each.name(), Option.describe(Operations.optionsOf(each))));
        out.println(Documents.write(modules));
      }
      default -> {
        Failure failure =
            new Failure(
                RequestCode.MALFORMED_REQUEST,
                "The only arguments are --help, --version and --describe. The request goes on"
                    + " standard input.");
        Result result = new Result();
        result.fail(failure);
        out.println(result.toJson());
        status = failure.exitStatus();
      }
    }
    System.exit(status);
  }
}
