<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.ubswitch</groupId>
    <artifactId>ubswitch</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>ubswitch-deploy</artifactId>
  <description>Gathers the jars that the launchers run, and tests the product as a whole</description>

  <dependencies>
    <dependency>
      <groupId>io.ubswitch</groupId>
      <artifactId>ubswitch-control-cli</artifactId>
    </dependency>
    <dependency>
      <groupId>io.ubswitch</groupId>
      <artifactId>ubswitch-perf</artifactId>
    </dependency>
    <dependency>
      <groupId>io.ubswitch</groupId>
      <artifactId>ubswitch-examples</artifactId>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <!-- Copies nothing, but makes target/classes; the compiler warns if that is missing. -->
        <directory>src</directory>
        <excludes>
          <exclude>**</exclude>
        </excludes>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <!-- Unlinks the old jars, since overwriting one would crash a daemon that runs from it. -->
        <artifactId>maven-clean-plugin</artifactId>
        <executions>
          <execution>
            <id>remove-old-jars</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>clean</goal>
            </goals>
            <configuration>
              <excludeDefaultDirectories>true</excludeDefaultDirectories>
              <filesets>
                <fileset>
                  <directory>${project.build.directory}/lib</directory>
                </fileset>
              </filesets>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
              <silent>true</silent>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- These tests run the launchers, so they follow packaging. -->
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Each of these tests runs several busy processes already. -->
          <forkCount>1</forkCount>
        </configuration>
        <executions>
          <execution>
            <id>default-test</id>
            <phase>integration-test</phase>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
