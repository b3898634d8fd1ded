package swarmwright.detour;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import swarmwright.docker.Service;
import swarmwright.services.SavedService;

/**
 * Orders services so that callers come before those that they call. For some seconds after a
 * service's last task on an overlay is told to stop, its name still leads there, so a caller must
 * have left that overlay first.
 */
final class CallOrder {
  private CallOrder() {}

  /**
   * Returns groups of service IDs. If services call each other in a cycle, all that remain are one
   * group.
   */
  static List<List<String>> waves(
      List<SavedService> members, Function<SavedService, Service> services) {
    Map<String, Set<String>> words = new HashMap<>();
    members.forEach(saved -> words.put(saved.id(), services.apply(saved).spec().words()));
    List<SavedService> waiting = new ArrayList<>(members);
    List<List<String>> waves = new ArrayList<>();
    while (!waiting.isEmpty()) {
      List<SavedService> uncalled = new ArrayList<>();
      for (SavedService callee : waiting) {
        if (waiting.stream()
            .filter(caller -> !caller.id().equals(callee.id()))
            .noneMatch(caller -> names(words.getOrDefault(caller.id(), Set.of()), callee))) {
          uncalled.add(callee);
        }
      }
      // A front end often names the others in a file, which cannot be seen from here.
      List<SavedService> fronts =
          uncalled.stream()
              .filter(saved -> !services.apply(saved).spec().ports().isEmpty())
              .toList();
      List<SavedService> wave =
          !fronts.isEmpty() ? fronts : uncalled.isEmpty() ? List.copyOf(waiting) : uncalled;
      waves.add(wave.stream().map(SavedService::id).toList());
      waiting.removeAll(wave);
    }
    return waves;
  }

  private static boolean names(Set<String> words, SavedService callee) {
    return words.contains(callee.name())
        || callee.attachments().stream()
            .flatMap(attachment -> attachment.attachment().aliases().stream())
            .anyMatch(words::contains);
  }
}
