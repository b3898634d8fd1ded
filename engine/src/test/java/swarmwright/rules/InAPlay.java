package swarmwright.rules;

import static swarmwright.fake.FakeCli.port;
import static swarmwright.fake.FakeEngine.ROLE;

import swarmwright.lab.Answer;

/** A fake swarm with one service, changed as the role changes it. */
abstract class InAPlay extends OnAFakeSwarm {
  static final String INGRESS = "ingress: {subnet: '" + NEW_INGRESS + "', strategy: 'stop'}";

  void deploy(int size, int managers) {
    form(size, managers);
    cli.service("web", 2, port(8080));
    remember();
  }

  Answer play(String... variables) {
    return engine.run(1, ROLE, args(variables));
  }
}
