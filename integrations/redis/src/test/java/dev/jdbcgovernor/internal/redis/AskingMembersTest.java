package dev.jdbcgovernor.internal.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.FleetView;
import dev.jdbcgovernor.internal.fleet.FleetAddress;
import dev.jdbcgovernor.internal.runtime.MemberQueries;
import dev.jdbcgovernor.internal.runtime.Question;
import dev.jdbcgovernor.internal.runtime.QuestionHandler;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.RedisServer;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AskingMembersTest {
  private static final Question<String, String> LIST =
      new Question<>("list", String.class, String.class, false);
  private static final Question<String, String> LOG =
      new Question<>("log", String.class, String.class, true);
  private static final Question<String, String> LATER_RELEASES =
      new Question<>("new", String.class, String.class, false);

  @Test
  void anAnswerThatIsTooLargeIsCutAndSaysSo() throws Exception {
    Random random = new Random(1);
    List<String> rows = Stream.generate(() -> noise(random)).limit(1000).toList();
    var address = new FleetAddress(RedisServer.shared().uri(), "asking");
    try (RedisFleet member = new RedisFleet(address, (level, line) -> {});
        RedisOperator operator = new RedisOperator(address)) {
      new MemberQueries(
              () -> member,
              new QuestionHandler().serve(LIST, none -> rows).serve(LOG, none -> rows))
          .listenTo(member);
      member.start(Duration.ofSeconds(30));
      MemberQueries members = new MemberQueries(() -> operator, null);
      members.listenTo(operator);

      Poll.holds(
          () -> {
            FleetView<String> list = members.ask(LIST, "");
            assertThat(list.warnings())
                .containsExactly(member.self() + " has sent only 500 of its 1000 rows");
            assertThat(list.rows().equals(rows.subList(0, 500))).isTrue();
            assertThat(members.ask(LOG, "").rows().equals(rows.subList(500, 1000))).isTrue();
            assertThat(members.ask(LATER_RELEASES, "").silent()).containsExactly(member.self());
          });
      assertThat(member.members()).as("a visitor is no member").containsExactly(member.self());
    }
  }

  @Test
  void aRequestInAnotherFormatIsDeclinedAndTheNextOneIsAnswered() throws Exception {
    var address = new FleetAddress(RedisServer.shared().uri(), "asking-other-format");
    try (RedisFleet member = new RedisFleet(address, (level, line) -> {});
        RedisOperator operator = new RedisOperator(address)) {
      new MemberQueries(() -> member, new QuestionHandler().serve(LIST, none -> List.of("row")))
          .listenTo(member);
      member.start(Duration.ofSeconds(30));
      MemberQueries members = new MemberQueries(() -> operator, null);
      members.listenTo(operator);
      List<String> answers = new CopyOnWriteArrayList<>();
      operator.subscribe("answer", (sender, message) -> answers.add(message));
      String notJson = JsonCodec.compress(new byte[] {1, 0, 0, 0, 0});

      Poll.holds(
          () -> {
            var unused = operator.publish("ask", "0 list " + Long.MAX_VALUE + " 1000 " + notJson);
            assertThat(answers).contains("0 -");
          });
      Poll.holds(() -> assertThat(members.ask(LIST, "").rows()).containsExactly("row"));
    }
  }

  private static String noise(Random random) {
    byte[] bytes = new byte[2000];
    random.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }
}
