package dev.jdbcgovernor.spring;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class BootVersionCheckTest {
  @ParameterizedTest
  @ValueSource(strings = {"2.3.12.RELEASE", "2.7.18", "3.0.0", "3.1.12"})
  void anOlderBootIsToldTheMinimum(String version) {
    assertThatThrownBy(() -> BootVersionCheck.require(version))
        .hasMessageContainingAll("needs Spring Boot 3.2 or later", version);
  }

  @ParameterizedTest
  @NullSource
  @ValueSource(strings = {"3.2.0", "3.10.1", "4.0.0-M1", "12.0.0"})
  void aNewerOrUnknownOneStarts(String version) {
    assertThatCode(() -> BootVersionCheck.require(version)).doesNotThrowAnyException();
  }
}
