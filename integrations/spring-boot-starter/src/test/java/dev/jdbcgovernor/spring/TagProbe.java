package dev.jdbcgovernor.spring;

import java.util.List;
import org.springframework.dao.TransientDataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;

/** Finds the calling thread's tag as a rule sees it: by the classifier that refuses a statement. */
record TagProbe(JdbcTemplate jdbc) {
  /** Rules with a classifier for each tag, whose name is {@code c} and the tag's index. */
  static String[] rulesFor(List<String> tags) {
    String[] rules = new String[tags.size() + 2];
    for (int i = 0; i < tags.size(); i++) {
      rules[i] = "governor.queues.probe.classifiers.c" + i + ".tag=" + tags.get(i);
    }
    rules[tags.size()] = "governor.queues.probe.max-concurrency=0";
    rules[tags.size() + 1] = "governor.queues.probe.max-queue-size=0";
    return rules;
  }

  /** The one of these tags that the thread has, or "none". */
  String among(List<String> tags) {
    try {
      jdbc.queryForList("SELECT count(*) FROM information_schema.tables");
      return "none";
    } catch (TransientDataAccessException refused) {
      String index = refused.getMessage().replaceAll("(?s).*classifier \"c(\\d+)\".*", "$1");
      return tags.get(Integer.parseInt(index));
    }
  }
}
