package swarmwright.run;

import swarmwright.protocol.Code;
import swarmwright.protocol.Failure;

/** A failure after which no step may be taken, not even to put things back. */
final class Halt extends Failure {
  Halt(Code code, String message) {
    super(code, message);
  }
}
