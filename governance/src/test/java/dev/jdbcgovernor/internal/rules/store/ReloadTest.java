package dev.jdbcgovernor.internal.rules.store;

import static dev.jdbcgovernor.internal.rules.store.Fixtures.apply;
import static dev.jdbcgovernor.internal.rules.store.Fixtures.edit;
import static dev.jdbcgovernor.internal.rules.store.Fixtures.limit;
import static dev.jdbcgovernor.internal.rules.store.Fixtures.limitOf;
import static dev.jdbcgovernor.internal.rules.store.Fixtures.open;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jdbcgovernor.internal.rules.InvalidRulesException;
import dev.jdbcgovernor.internal.rules.store.RulesStore.Change;
import dev.jdbcgovernor.rules.Rules;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ReloadTest {
  @TempDir Path directory;
  private Path file;
  private RulesStore store;
  private long nowMs;

  @BeforeEach
  void openStore() throws Exception {
    file = Files.writeString(directory.resolve("rules.yaml"), limit(1));
    store = open(file);
  }

  @Test
  void contentMustStandStill() throws Exception {
    Files.writeString(file, limit(2));
    assertThat(pollAfter(0)).isEmpty();
    Files.writeString(file, limit(3));

    assertThat(pollAfter(500)).isEmpty();
    assertThat(pollAfter(499)).isEmpty();
    assertThat(pollAfter(1).map(Fixtures::limitOf)).contains(3);
    assertThat(settle()).isEmpty();
  }

  @Test
  void seesAChangeWithTheSameSizeAndTime() throws Exception {
    FileTime modified = Files.getLastModifiedTime(file);
    Files.setLastModifiedTime(Files.writeString(file, limit(2)), modified);

    assertThat(settle().map(Fixtures::limitOf)).contains(2);
  }

  @Test
  void aBriefAbsenceIsNoError() throws Exception {
    Files.delete(file);
    assertThat(pollAfter(0)).isEmpty();
    Files.move(Files.writeString(directory.resolve("saved"), limit(2)), file);

    assertThat(settle().map(Fixtures::limitOf)).contains(2);
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void followsTheLinksOfAKubernetesVolume() throws Exception {
    Files.writeString(Files.createDirectory(directory.resolve("..1")).resolve("r.yaml"), limit(1));
    Files.writeString(Files.createDirectory(directory.resolve("..2")).resolve("r.yaml"), limit(2));
    Path data = Files.createSymbolicLink(directory.resolve("..data"), Path.of("..1"));
    store = open(Files.createSymbolicLink(directory.resolve("r.yaml"), Path.of("..data/r.yaml")));

    Files.move(
        Files.createSymbolicLink(directory.resolve("..new"), Path.of("..2")),
        data,
        StandardCopyOption.ATOMIC_MOVE);

    assertThat(settle().map(Fixtures::limitOf)).contains(2);
  }

  @Test
  void reportsEachProblemOnceAndThenTheRecovery() throws Exception {
    Files.writeString(file, "queues: [");
    assertReportedOnce("invalid YAML");
    Files.writeString(file, "");
    assertReportedOnce("the file is empty");
    Files.delete(file);
    assertReportedOnce("no such file");
    Files.writeString(file, limit(1));

    assertThat(settle().map(Fixtures::limitOf)).contains(1);
  }

  @Test
  void onlyOtherStoresReportAWriteBack() throws Exception {
    RulesStore writer = store;
    RulesStore other = open(file);
    apply(writer, edit("set a max_concurrency 2"));

    assertThat(settle()).isEmpty();
    store = other;
    assertThat(settle()).contains(writer.rules());
  }

  @Test
  void aRefusedEditDoesNotHideAChangeFromThePoll() throws Exception {
    Files.writeString(file, limit(2));
    assertThrows(InvalidEditException.class, () -> apply(store, edit("create a")));

    assertThat(settle().map(Fixtures::limitOf)).contains(2);
  }

  @Test
  void reloadReadsAtOnceAndThrowsEachTime() throws Exception {
    Files.writeString(file, limit(2));
    store.reload();
    Files.writeString(file, "queues: [");

    assertThrows(InvalidRulesException.class, store::reload);
    assertThrows(InvalidRulesException.class, store::reload);
    assertThat(limitOf(store.rules())).isEqualTo(2);
  }

  @Test
  void aBrokenFileIsNotOverwrittenAndWinsOnceRepaired() throws Exception {
    Files.writeString(file, "queues: [");

    Change change = apply(store, edit("set a max_concurrency 5"));

    assertThat(change.notStored()).contains("invalid YAML");
    assertThat(limitOf(store.rules())).isEqualTo(5);
    assertThat(file).hasContent("queues: [");
    Files.writeString(file, limit(2));
    assertThat(settle().map(Fixtures::limitOf)).contains(2);
  }

  @Test
  void unstoredEditsSurviveTheSameContentAndGoWithTheNextWrite() throws Exception {
    Files.delete(file);
    assertThat(apply(store, edit("create b")).notStored()).contains("no such file");
    Files.writeString(file, limit(1));
    store.reload();

    assertThat(apply(store, edit("set b max_queue_size 0")).notStored()).isNull();
    assertThat(file).hasContent("queues: {a: {max_concurrency: 1}, b: {max_queue_size: 0}}");
  }

  private void assertReportedOnce(String problem) throws Exception {
    assertThatThrownBy(this::settle)
        .isInstanceOf(InvalidRulesException.class)
        .hasMessageContaining(problem);
    assertThat(settle()).isEmpty();
    assertThat(limitOf(store.rules())).isEqualTo(1);
  }

  private Optional<Rules> settle() throws InvalidRulesException {
    assertThat(pollAfter(0)).isEmpty();
    return pollAfter(500);
  }

  private Optional<Rules> pollAfter(long millis) throws InvalidRulesException {
    nowMs += millis;
    return store.poll(MILLISECONDS.toNanos(nowMs));
  }
}
