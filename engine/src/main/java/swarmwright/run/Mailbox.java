package swarmwright.run;

import java.util.List;
import java.util.Optional;
import swarmwright.protocol.Code;

/**
 * How an engine talks to the playbook while it runs. Ansible returns a command's output only at its
 * end, so the engine leaves letters, and the playbook comes for them. Nothing here waits.
 */
public interface Mailbox extends AutoCloseable {
  /** For the option {@code work} of one host. */
  record Call(String host, String work) {}

  /**
   * What a host gave: a {@code reply}, or else a message that says why not, with the engine's code
   * for that.
   */
  record Answer(String host, String reply, String msg, Optional<String> code) {
    public boolean failedWith(Code cause) {
      return code.equals(Optional.of(cause.text()));
    }

    public <T> Optional<T> open(Class<T> type) {
      return Optional.of(reply)
          .filter(text -> !text.isEmpty())
          .map(text -> Envelope.open(text, type));
    }
  }

  /** What the engine leaves. */
  sealed interface Letter {}

  /** For the operator. */
  record Line(String text) implements Letter {}

  /** For the operator, should the playbook be interrupted before the next of these. */
  record Notice(String text) implements Letter {}

  /** For the manager that takes over, should this one be lost. */
  record Bookmark(String text) implements Letter {}

  /** Calls to make, which are answered together. Urgent ones are worthless unless made at once. */
  record Round(List<Call> calls, boolean isUrgent) implements Letter {}

  /**
   * The playbook's last look into the mailbox.
   *
   * @param stamp differs from one look to the next
   * @param read how many letters it had by then
   * @param isLast whether it said that it has ended
   */
  record Visit(String stamp, int read, boolean isLast) {}

  void post(Letter letter);

  /** How many letters there have been. They are numbered from 0. */
  int posted();

  Optional<Visit> lastVisit();

  /** To the round with that number, once they have come. */
  Optional<List<Answer>> answersTo(int number);

  @Override
  void close();
}
