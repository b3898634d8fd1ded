package swarmwright.replace;

/** What to do about services that use the network. */
public enum Strategy {
  REFUSE,
  STOP,
  ROLLING;

  Handover handover() {
    return this == ROLLING ? new RollingHandover() : new StopHandover();
  }
}
