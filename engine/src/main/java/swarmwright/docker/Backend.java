package swarmwright.docker;

/**
 * A backend of a service's load balancer, as one node knows it from gossip.
 *
 * @param name its container's name, which ends in the task's ID
 * @param host the address of the node that announced it
 */
public record Backend(String networkId, String service, String name, String address, String host) {
  public String taskId() {
    return name.substring(name.lastIndexOf('.') + 1);
  }
}
