package swarmwright.swarm;

import java.util.Optional;

/**
 * A node's answers to {@link Servers}, for a planner on another machine.
 *
 * @param isPostponed as in {@link Servers#isPostponed}
 */
public record SurveyedServer(ServerSurvey survey, Optional<HostReport> host, boolean isPostponed) {}
