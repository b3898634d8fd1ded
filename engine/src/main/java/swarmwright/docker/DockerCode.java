package swarmwright.docker;

import swarmwright.protocol.Code;

/** The ways in which talking to a daemon can fail. */
public enum DockerCode implements Code {
  DAEMON_UNREACHABLE,
  DOCKER_ERROR,
  UNSUPPORTED_API_VERSION
}
