package swarmwright.docker;

/**
 * A target of a service's load balancer, as gossip has told it to one node.
 *
 * @param name its container's name, which ends in the task's ID
 * @param host the address of the node that announced it
 */
public record Backend(String networkId, String service, String name, String address, String host) {
  public String taskId() {
    return name.substring(name.lastIndexOf('.') + 1);
  }
}
