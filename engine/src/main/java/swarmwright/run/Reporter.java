package swarmwright.run;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Passes lines to the playbook as they happen. Most calls have nothing to say, and open no mailbox.
 */
final class Reporter implements AutoCloseable {
  private final Supplier<Mailbox> opener;
  private final List<String> lines = new ArrayList<>();
  private @Nullable Mailbox mailbox;
  private boolean isMute;

  Reporter(Supplier<Mailbox> opener) {
    this.opener = opener;
  }

  Mailbox mailbox() {
    if (mailbox == null) {
      mailbox = opener.get();
    }
    return mailbox;
  }

  /**
   * Every line so far. The playbook has already shown some of them, and shows the rest when the
   * call ends.
   */
  List<String> lines() {
    return lines;
  }

  /** A full disk must not stop a step half-way. */
  void say(String line) {
    lines.add(line);
    try {
      if (!isMute) {
        mailbox().post(new Mailbox.Line(line));
      }
    } catch (Halt unusable) {
      isMute = true;
    }
  }

  @Override
  public void close() {
    if (mailbox != null) {
      mailbox.close();
    }
  }
}
