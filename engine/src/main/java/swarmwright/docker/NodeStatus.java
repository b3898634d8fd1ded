package swarmwright.docker;

import swarmwright.json.Word;

/** How the managers see a node. */
public enum NodeStatus implements Word {
  UNKNOWN,
  DOWN,
  READY,
  DISCONNECTED;

  @Override
  public String toString() {
    return word();
  }
}
