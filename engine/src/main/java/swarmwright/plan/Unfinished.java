package swarmwright.plan;

/** A change that a run began and did not end, with a sentence that says who began it and when. */
public record Unfinished(Change change, String account) {
  public String advice() {
    return account + " If it no longer runs: " + change.remedy();
  }
}
