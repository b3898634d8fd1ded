package swarmwright.protocol;

/** The ways in which a request can be malformed. All of them exit with status 2. */
public enum RequestCode implements Code {
  MALFORMED_REQUEST,
  REQUEST_TOO_LARGE,
  UNKNOWN_MODULE,
  INVALID_OPTION
}
