package swarmwright.plan;

import java.util.List;

/** The changes of one run, in order, and the facts that they rely on. */
public record Plan(Fingerprint madeFor, List<Part> parts, List<String> warnings) {
  /** A plan of one change that relies on nothing but what its guards ask. */
  public static Plan of(Change change, List<Step> steps) {
    return new Plan(Fingerprint.NONE, List.of(Part.of(change, steps)), List.of());
  }

  public List<Step> steps() {
    return parts.stream().flatMap(part -> part.steps().stream()).toList();
  }

  /** False if it is empty, or only checks. */
  public boolean changesAnything() {
    return parts.stream().anyMatch(part -> part.resumes().isPresent())
        || steps().stream().anyMatch(step -> step.act().changes());
  }
}
