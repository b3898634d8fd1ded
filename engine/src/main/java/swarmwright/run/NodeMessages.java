package swarmwright.run;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import swarmwright.protocol.Words;

/** Sentences about nodes. Those that differ only in the node's name become one. */
final class NodeMessages {
  private static final String GAP = "\0";

  private final Map<String, Set<String>> nodesByForm = new LinkedHashMap<>();

  /** Takes a sentence as being about the first of these nodes that it names, if any. */
  void add(Collection<String> nodes, String sentence) {
    add(
        nodes.stream()
            .filter(node -> sentence.contains(node) && names(sentence, node))
            .findFirst()
            .orElse(GAP),
        sentence);
  }

  private static boolean names(String sentence, String node) {
    return word(node).matcher(sentence).find();
  }

  private static Pattern word(String node) {
    return Pattern.compile("(?<![\\w./-])" + Pattern.quote(node) + "(?![\\w/-]|\\.\\w)");
  }

  void add(String node, String sentence) {
    nodesByForm
        .computeIfAbsent(
            word(node).matcher(sentence).replaceAll(GAP), form -> new LinkedHashSet<>())
        .add(node);
  }

  List<String> merged() {
    List<String> sentences = new ArrayList<>();
    nodesByForm.forEach((form, nodes) -> sentences.add(fill(form, nodes)));
    return sentences;
  }

  private static String fill(String form, Set<String> nodes) {
    int gap = form.indexOf(GAP);
    if (nodes.size() == 1 || gap < 0) {
      return form.replace(GAP, Words.list(nodes));
    }
    String before = form.substring(0, gap).replaceFirst("\\b[Nn]ode $", "");
    return before
        + (before.isEmpty() || before.endsWith(". ") ? "Each of " : "each of ")
        + Words.list(nodes)
        + form.substring(gap + 1).replaceAll("(node )?" + GAP, "that node");
  }
}
