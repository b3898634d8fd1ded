package swarmwright.modules;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import swarmwright.network.NetworkOptions;
import swarmwright.protocol.Args;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Option;
import swarmwright.protocol.RequestCode;
import swarmwright.run.Session;

/**
 * The module {@code docker_networks}: every entry is checked, also against the others, before any
 * changes.
 */
public final class DockerNetworks implements Operation {
  private static final int MAX_NETWORKS = 500;
  private static final Option<List<Args>> NETWORKS =
      Option.groups("networks", NetworkOptions.ALL).required();

  @Override
  public String name() {
    return "docker_networks";
  }

  @Override
  public List<Option<?>> options() {
    return NetworkEntries.withTaskOptions(List.of(NETWORKS));
  }

  @Override
  public void perform(Session session) {
    List<Args> entries = session.args().get(NETWORKS);
    if (entries.size() > MAX_NETWORKS) {
      throw new Failure(
          RequestCode.REQUEST_TOO_LARGE,
          "One task takes at most " + MAX_NETWORKS + " networks, not " + entries.size() + ".");
    }
    new NetworkEntries(session, entries)
        .converge(
            reports -> {
              session
                  .result()
                  .put(
                      "networks",
                      reports.stream().map(report -> with(report.keys(), report, "name")).toList());
              if (session.wantsDiff()) {
                session
                    .result()
                    .put(
                        "diff",
                        reports.stream()
                            .filter(NetworkReport::changed)
                            .map(
                                report ->
                                    with(report.diff(), report, "before_header", "after_header"))
                            .toList());
              }
            });
  }

  private static Map<String, @Nullable Object> with(
      Map<String, @Nullable Object> entry, NetworkReport report, String... names) {
    Stream.of(names).forEach(key -> entry.put(key, report.name()));
    return entry;
  }
}
