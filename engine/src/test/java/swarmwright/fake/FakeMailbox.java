package swarmwright.fake;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import swarmwright.lab.Answer;
import swarmwright.run.Mailbox;

/** The mailbox of one host's engine, with a playbook that reads each letter at once. */
final class FakeMailbox implements Mailbox {
  /** The last one that the playbook has read. */
  String bookmark = "";

  private final FakeEngine engine;
  private final FakeTime time;
  private final int node;
  private final Function<Call, Answer> carrier;
  private final List<Letter> letters = new ArrayList<>();
  private Optional<Visit> visit = Optional.empty();
  private int visits;
  private Duration postedAt = Duration.ZERO;

  FakeMailbox(FakeEngine engine, FakeTime time, int node, Function<Call, Answer> carrier) {
    this.engine = engine;
    this.time = time;
    this.node = node;
    this.carrier = carrier;
  }

  @Override
  public void post(Letter letter) {
    letters.add(letter);
    postedAt = time.uptime();
    if (letter instanceof Bookmark mark && !engine.isUnreachable(node)) {
      bookmark = mark.text();
    }
  }

  @Override
  public int posted() {
    return letters.size();
  }

  @Override
  public Optional<Visit> lastVisit() {
    if (engine.isUnreachable(node)) {
      throw new FakeEngine.Killed();
    }
    if (engine.hasPlaybook()) {
      visit = Optional.of(new Visit("visit" + visits++, letters.size(), false));
    }
    return visit;
  }

  @Override
  public Optional<List<Answer>> answersTo(int number) {
    return engine.hasPlaybook()
            && !engine.isUnreachable(node)
            && time.hasPassed(engine.answerDelay, postedAt)
        ? Optional.of(((Round) letters.get(number)).calls().stream().map(carrier).toList())
            .filter(unused -> engine.hasPlaybook())
        : Optional.empty();
  }

  @Override
  public void close() {}
}
