package swarmwright.docker;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;

/**
 * Writes a small ustar archive. Its entries have no date or owner, so it is the same every time.
 */
final class Tar {
  private static final int BLOCK = 512;
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

  Tar folder(String name) {
    return add(name + "/", '5', "", new byte[0]);
  }

  Tar link(String name, String target) {
    return add(name, '2', target, new byte[0]);
  }

  Tar file(String name, byte[] content) {
    return add(name, '0', "", content);
  }

  byte[] finish() {
    bytes.writeBytes(new byte[2 * BLOCK]);
    return bytes.toByteArray();
  }

  private Tar add(String name, char type, String target, byte[] content) {
    byte[] header = new byte[BLOCK];
    put(header, 0, name);
    put(header, 100, "0000755");
    put(header, 124, "%011o".formatted(content.length));
    put(header, 148, " ".repeat(8) + type + target);
    put(header, 257, "ustar");
    put(header, 263, "00");
    int checksum = 0;
    for (byte each : header) {
      checksum += each;
    }
    put(header, 148, "%06o\0".formatted(checksum));
    bytes.writeBytes(header);
    bytes.writeBytes(content);
    bytes.writeBytes(new byte[Math.floorMod(-content.length, BLOCK)]);
    return this;
  }

  private static void put(byte[] header, int offset, String text) {
    System.arraycopy(text.getBytes(US_ASCII), 0, header, offset, text.length());
  }
}
