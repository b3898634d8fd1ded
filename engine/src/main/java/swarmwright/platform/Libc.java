package swarmwright.platform;

import com.sun.jna.Native;
import com.sun.jna.NativeLong;
import com.sun.jna.Platform;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;

/** The system calls that Java 17 lacks: raw sockets, netlink and network namespaces. */
final class Libc {
  static {
    // JNA unpacks its library to a file. The jar's folder allows execution and already exists.
    try {
      File folder =
          new File(Libc.class.getProtectionDomain().getCodeSource().getLocation().toURI())
              .getParentFile();
      System.setProperty(
          "jna.tmpdir",
          folder.canWrite() ? folder.getPath() : System.getProperty("java.io.tmpdir"));
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
    // These two stop JNA from searching the system for libraries, which starts a process.
    System.setProperty("jna.nosys", "true");
    System.setProperty("jna.platform.library.path", "");
    Native.register(Libc.class, Platform.C_LIBRARY_NAME);
  }

  private Libc() {}

  /** Returns a call's result, or throws if it says that the call failed. */
  static int checked(String call, int result) throws IOException {
    if (result < 0) {
      throw new IOException(call + ": " + strerror(Native.getLastError()));
    }
    return result;
  }

  static native String strerror(int errno);

  static native int open(String path, int flags);

  static native int close(int descriptor);

  static native int setns(int descriptor, int type);

  static native int socket(int family, int type, int protocol);

  static native int setsockopt(int socket, int level, int name, int[] value, int length);

  static native int connect(int socket, byte[] address, int length);

  static native NativeLong send(int socket, byte[] data, NativeLong length, int flags);

  static native NativeLong recv(int socket, byte[] data, NativeLong length, int flags);

  static native int poll(byte[] requests, NativeLong count, int millis);
}
