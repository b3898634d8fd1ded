package swarmwright.services;

/** What to do about services that use a network. */
public enum Strategy {
  REFUSE,
  STOP,
  ROLLING,
  DETOUR;

  /** Whether tasks are replaced in turn. */
  public boolean rolls() {
    return this == ROLLING || this == DETOUR;
  }
}
