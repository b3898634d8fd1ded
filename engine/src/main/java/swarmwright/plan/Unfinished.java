package swarmwright.plan;

/** A change that a run began and did not end, with a sentence that says who began it and when. */
public record Unfinished(Change change, String account) {
  public static final String WAYS_ON =
      "The playbook swarmwright.docker.status shows how things stand, and swarmwright.docker.abort"
          + " puts unfinished work back.";

  public String advice() {
    return account + " If it no longer runs: " + change.remedy() + " " + WAYS_ON;
  }
}
