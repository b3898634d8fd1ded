package swarmwright.run;

import static swarmwright.protocol.ErrorCode.HOSTS_MISSING;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import swarmwright.platform.Time;

/**
 * The playbook, as the manager that leads a run sees it. The lock is renewed only while the
 * playbook visits, and a run whose playbook has gone halts at its next wait here.
 */
final class Playbook {
  /** A playbook that lives visits every 2 s. */
  private static final Duration LATE = Duration.ofSeconds(8);

  private static final Duration GONE = Duration.ofSeconds(60);
  private static final Duration PAUSE = Duration.ofMillis(10);

  private final Mailbox mailbox;
  private final Time time;
  private final Runnable renewLock;
  private String lastNotice = "";

  Playbook(Mailbox mailbox, Time time, Runnable renewLock) {
    this.mailbox = mailbox;
    this.time = time;
    this.renewLock = renewLock;
  }

  void leave(String notice) {
    if (!notice.equals(lastNotice)) {
      mailbox.post(new Mailbox.Notice(notice));
      lastNotice = notice;
    }
  }

  void mark(String bookmark) {
    mailbox.post(new Mailbox.Bookmark(bookmark));
  }

  /**
   * Waits until the playbook has read every letter, so that no step is taken that the operator has
   * not seen.
   */
  void awaitRead() {
    await(() -> mailbox.lastVisit().filter(visit -> visit.read() >= mailbox.posted()));
  }

  /**
   * Has the playbook make these calls. It needs no deadline of its own: the playbook gives up on a
   * silent host, and each engine has deadlines.
   */
  List<Mailbox.Answer> ask(Mailbox.Round round) {
    int number = mailbox.posted();
    mailbox.post(round);
    return await(() -> mailbox.answersTo(number));
  }

  private <T> T await(Supplier<Optional<T>> arrival) {
    Optional<Mailbox.Visit> last = Optional.empty();
    Duration visitedAt = time.uptime();
    while (true) {
      Optional<T> arrived = arrival.get();
      Optional<Mailbox.Visit> visit = mailbox.lastVisit();
      if (visit.filter(Mailbox.Visit::isLast).isPresent()) {
        throw new Halt(HOSTS_MISSING, "The playbook has ended.");
      }
      if (arrived.isPresent()) {
        return arrived.get();
      }
      if (visit.isPresent() && !visit.equals(last)) {
        last = visit;
        visitedAt = time.uptime();
      }
      if (time.hasPassed(GONE, visitedAt)) {
        throw new Halt(
            HOSTS_MISSING, "The playbook was not heard from for " + GONE.toSeconds() + " s.");
      }
      if (!time.hasPassed(LATE, visitedAt)) {
        renewLock.run();
      }
      time.sleep(PAUSE);
    }
  }
}
