package swarmwright.gwbridge;

/** How a node gets its ingress sandbox back after the bridge is rebuilt. */
public enum Method {
  RESTART,
  REJOIN
}
