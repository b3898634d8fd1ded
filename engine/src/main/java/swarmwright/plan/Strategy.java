package swarmwright.plan;

/** What to do about services that use a network. */
public enum Strategy {
  REFUSE,
  STOP,
  ROLLING
}
