package swarmwright.docker;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.util.Map;

/**
 * Records as JSON documents with snake_case keys, for journals and node reports. Reading throws
 * IllegalArgumentException. The first use is slow, so keep it out of work that changes nothing.
 */
public final class Documents {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .build();

  private Documents() {}

  public static Map<String, Object> toMap(Record record) {
    return MAPPER.convertValue(record, new TypeReference<>() {});
  }

  public static <T> T fromMap(Map<String, Object> document, Class<T> type) {
    return MAPPER.convertValue(document, type);
  }

  public static String write(Record record) {
    return MAPPER.valueToTree(record).toString();
  }

  public static <T> T read(String text, Class<T> type) {
    try {
      return MAPPER.readValue(text, type);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(e.getOriginalMessage(), e);
    }
  }
}
