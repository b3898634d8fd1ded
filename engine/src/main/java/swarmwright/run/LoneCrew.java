package swarmwright.run;

import java.util.Optional;
import swarmwright.cluster.Diagnosis;
import swarmwright.plan.Step;

/** Takes every step in this process, through the daemons that it can reach. */
record LoneCrew(Session session, Worksite site, Progress progress) implements Crew {
  @Override
  public boolean takesUp() {
    return true;
  }

  @Override
  public void take(Step step) {
    session.progress(progress.line());
    site.perform(step);
    progress.step++;
  }

  @Override
  public Optional<Diagnosis> diagnosis() {
    return site.diagnosis();
  }

  @Override
  public boolean keepsLock() {
    return false;
  }

  @Override
  public String remedy() {
    return site.change().remedy();
  }
}
