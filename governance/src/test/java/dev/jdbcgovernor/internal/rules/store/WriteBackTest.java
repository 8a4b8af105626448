package dev.jdbcgovernor.internal.rules.store;

import static dev.jdbcgovernor.internal.rules.store.Fixtures.apply;
import static dev.jdbcgovernor.internal.rules.store.Fixtures.edit;
import static dev.jdbcgovernor.internal.rules.store.Fixtures.limit;
import static dev.jdbcgovernor.internal.rules.store.Fixtures.limitOf;
import static dev.jdbcgovernor.internal.rules.store.Fixtures.open;
import static dev.jdbcgovernor.internal.rules.store.Fixtures.queuesOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jdbcgovernor.internal.rules.store.InvalidEditException.Kind;
import dev.jdbcgovernor.internal.rules.store.RulesStore.Change;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@DisabledOnOs(OS.WINDOWS)
class WriteBackTest {
  private static final RulesEdit RAISE = edit("set a max_concurrency 2");

  @TempDir Path directory;
  private Path file;

  @BeforeEach
  void writeFile() throws IOException {
    file = Files.writeString(directory.resolve("rules.yaml"), limit(1)).toRealPath();
  }

  @Test
  void keepsLinkAndPermissionsAndRemovesAStaleTemporaryFile() throws Exception {
    Path link = Files.createSymbolicLink(directory.resolve("link.yaml"), file);
    Path stale = Files.writeString(directory.resolve(".rules.yaml.tmp"), "que");
    permit(file, "rw-rw----");

    apply(open(link), RAISE);

    assertThat(link).isSymbolicLink();
    assertThat(file).hasContent(limit(2));
    assertThat(stale).doesNotExist();
    assertThat(Files.getPosixFilePermissions(file))
        .isEqualTo(PosixFilePermissions.fromString("rw-rw----"))
        .isEqualTo(Files.getPosixFilePermissions(directory.resolve(".rules.yaml.lock")));
  }

  @Test
  @EnabledIfSystemProperty(named = "user.name", matches = "root")
  void rootKeepsOwnerAndGroup() throws Exception {
    Files.setAttribute(file, "unix:uid", 4321);
    Files.setAttribute(file, "unix:gid", 8765);

    apply(open(file), RAISE);

    assertThat(file).hasContent(limit(2));
    assertThat(Files.readAttributes(file, "unix:uid,gid"))
        .isEqualTo(Map.of("uid", 4321, "gid", 8765));
  }

  @ParameterizedTest
  @ValueSource(strings = {"file", "folder"})
  void whatIsReadOnlyChangesInMemory(String kind) throws Exception {
    RulesStore store = open(file);
    Files.writeString(file, "queues: {a: {}, unseen: {}}");
    Path readOnly = kind.equals("file") ? file : file.getParent();
    permit(readOnly, "r-xr-xr-x");

    Change change = apply(store, RAISE);
    store.reload();

    assertThat(change.notStored()).contains("the " + kind + " " + readOnly + " is read-only");
    assertThat(limitOf(store.rules())).isEqualTo(2);
    assertThat(queuesOf(store.rules())).containsKey("unseen");
    assertThat(file).hasContent("queues: {a: {}, unseen: {}}");
  }

  @Test
  void aSaveDuringTheWriteIsNotOverwritten() throws Exception {
    try (LockedFile locked = LockedFile.lock(file, Duration.ZERO)) {
      assertThat(locked.replace(limit(2).getBytes(UTF_8), () -> false)).isFalse();
    }

    assertThat(file).hasContent(limit(1));
    assertThat(directory.resolve(".rules.yaml.tmp")).doesNotExist();
  }

  @Test
  void theWaitForTheLockEnds() throws Exception {
    var impatient = new FileStorage(file.toString(), Duration.ofMillis(20));
    LockedFile held = LockedFile.lock(file, Duration.ZERO);
    try (held) {
      var refusal =
          assertThrows(
              InvalidEditException.class, () -> impatient.apply(List.of(RAISE), Instant.EPOCH));
      assertThat(refusal.kind()).isEqualTo(Kind.STORE);
      assertThat(limitOf(impatient.rules())).isEqualTo(1);
    }

    assertThat(impatient.apply(List.of(RAISE), Instant.EPOCH).notStored()).isNull();
  }

  @Test
  void anInterruptChangesNothingAndFreesTheLock() throws Exception {
    RulesStore store = open(file);
    Thread.currentThread().interrupt();

    var refusal = assertThrows(InvalidEditException.class, () -> apply(store, RAISE));

    assertThat(Thread.interrupted()).isTrue();
    assertThat(refusal.kind()).isEqualTo(Kind.STORE);
    assertThat(file).hasContent(limit(1));
    assertThat(apply(store, RAISE).notStored()).isNull();
  }

  private static void permit(Path path, String permissions) throws IOException {
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(permissions));
  }
}
