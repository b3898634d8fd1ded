package swarmwright.platform;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.util.Arrays;

/**
 * Queries Docker's embedded DNS server in a container's namespace. Java's resolver cannot be
 * pointed at a chosen server.
 */
public final class Resolver {
  private static final byte[] EMBEDDED = {127, 0, 0, 11};
  private static final int PORT = 53;
  private static final int WAIT_MILLIS = 1500;

  /** One question, with no recursion asked for. */
  private static final byte[] HEADER = {'s', 'w', 0, 0, 0, 1, 0, 0, 0, 0, 0, 0};

  /** The end of the name, type A and class IN. */
  private static final byte[] TRAILER = {0, 0, 1, 0, 1};

  private Resolver() {}

  /** Whether the name's only address is {@code expected}, as a service's is its VIP. */
  public static boolean gives(String name, InetAddress expected) {
    ByteArrayOutputStream query = new ByteArrayOutputStream();
    query.writeBytes(HEADER);
    for (String label : name.split("\\.", -1)) {
      query.write(label.getBytes(UTF_8).length);
      query.writeBytes(label.getBytes(UTF_8));
    }
    query.writeBytes(TRAILER);
    try (DatagramSocket socket = new DatagramSocket()) {
      socket.setSoTimeout(WAIT_MILLIS);
      socket.connect(InetAddress.getByAddress(EMBEDDED), PORT);
      socket.send(new DatagramPacket(query.toByteArray(), query.size()));
      byte[] reply = new byte[512];
      DatagramPacket packet = new DatagramPacket(reply, reply.length);
      socket.receive(packet);
      // One answer, whose address ends the message.
      int end = packet.getLength();
      return end > query.size()
          && reply[7] == 1
          && Arrays.equals(reply, end - 4, end, expected.getAddress(), 0, 4);
    } catch (IOException silence) {
      return false;
    }
  }
}
