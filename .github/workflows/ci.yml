name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  verify:
    name: JDK ${{ matrix.java }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        java: [17, 25]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: ${{ matrix.java }}
          cache: maven
      - run: .ci/run
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: test-reports-jdk-${{ matrix.java }}
          path: "**/target/*-reports/"

  mysql:
    name: MySQL
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    env:
      MYSQLD: /usr/sbin/mysqld
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      # The runner has MySQL 8.0. Its AppArmor profile would keep it out of the tests' directories.
      - run: sudo apparmor_parser --remove /etc/apparmor.d/usr.sbin.mysqld || true
      - run: mvn -B package -Dquick -pl driver -am -Dgroups=server-versions -Dtest.engine=MYSQL

  quarkus:
    name: Quarkus
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - run: mvn -B package -Dquick -Pquarkus -pl checks/quarkus -am -Dtest='Quarkus*' -Dsurefire.failIfNoSpecifiedTests=false
