import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import swarmwright.protocol.Code;

/** Prints every code of the jar that is on the class path. */
public final class Codes {
  public static void main(String[] arguments) throws Exception {
    try (JarFile jar = new JarFile(System.getProperty("java.class.path"))) {
      for (String file : jar.stream().map(JarEntry::getName).toList()) {
        if (file.matches("swarmwright/.*\\.class")) {
          String name = file.replaceFirst("\\.class$", "").replace('/', '.');
          Class<?> type = Class.forName(name, false, Code.class.getClassLoader());
          if (type.isEnum() && Code.class.isAssignableFrom(type)) {
            for (Object code : type.getEnumConstants()) {
              System.out.println(((Code) code).text());
            }
          }
        }
      }
    }
  }
}
