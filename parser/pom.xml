<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.jdbcgovernor</groupId>
    <artifactId>jdbc-governor-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>jdbc-governor-parser</artifactId>
  <name>JDBC Governor parser</name>
  <description>Turns SQL text into immutable facts.</description>

  <properties>
    <module.name>dev.jdbcgovernor.parser</module.name>
    <test.jvms>2</test.jvms>
    <!-- Every package here is internal, and Maven Central wants a Javadoc jar all the same. -->
    <javadoc.excluded/>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.github.jsqlparser</groupId>
      <artifactId>jsqlparser</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.ben-manes.caffeine</groupId>
      <artifactId>caffeine</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.trino.tpch</groupId>
      <artifactId>tpch</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- Or a second build would shade the first one's result. -->
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <!-- Spring Data JPA puts every native query through a JSqlParser that it finds, and then fails
           to start on SQL that was fine before. Other libraries need a version of their own. -->
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <useDependencyReducedPomInJar>true</useDependencyReducedPomInJar>
              <artifactSet>
                <includes>
                  <include>com.github.jsqlparser:jsqlparser</include>
                </includes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>com.github.jsqlparser:jsqlparser</artifact>
                  <includes>
                    <include>net/**</include>
                    <include>META-INF/maven/**</include>
                  </includes>
                </filter>
              </filters>
              <relocations>
                <relocation>
                  <pattern>net.sf.jsqlparser</pattern>
                  <shadedPattern>dev.jdbcgovernor.shaded.jsqlparser</shadedPattern>
                </relocation>
              </relocations>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <resource>dev/jdbcgovernor/shaded/jsqlparser/NOTICE</resource>
                  <file>${project.basedir}/src/shade/NOTICE</file>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
