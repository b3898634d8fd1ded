package swarmwright.plan;

import java.util.List;
import java.util.function.Consumer;

/** One thing to do to a {@code C}. It is safe to repeat, and returns once its result is checked. */
public interface Step<C> {
  String description();

  /** The services or containers that it interrupts. */
  default List<String> interrupts() {
    return List.of();
  }

  void apply(C context);

  static <C> Step<C> of(String description, List<String> interrupts, Consumer<C> action) {
    return new Step<>() {
      @Override
      public String description() {
        return description;
      }

      @Override
      public List<String> interrupts() {
        return interrupts;
      }

      @Override
      public void apply(C context) {
        action.accept(context);
      }
    };
  }

  static <C> Step<C> of(String description, Consumer<C> action) {
    return of(description, List.of(), action);
  }
}
