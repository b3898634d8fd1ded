package swarmwright.run;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import swarmwright.protocol.Words;

/** Sentences about nodes. Those that differ only in the node's name become one. */
final class Remarks {
  private static final String GAP = "\0";

  private final Map<String, Set<String>> nodesByForm = new LinkedHashMap<>();

  static boolean names(String sentence, String node) {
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
    return form.substring(0, gap)
        + (gap == 0 ? "Each of " : "each of ")
        + Words.list(nodes)
        + form.substring(gap + 1).replace(GAP, "that node");
  }
}
