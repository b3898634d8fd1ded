package swarmwright.fake;

/** An error reply of the fake. */
final class Rejection extends RuntimeException {
  final int status;

  Rejection(int status, String message) {
    super(message);
    this.status = status;
  }

  static Rejection notFound(String kind, String id) {
    return new Rejection(404, kind + " " + id + " not found");
  }
}
