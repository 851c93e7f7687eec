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

  <artifactId>ubswitch-testkit</artifactId>
  <description>A switch and endpoints inside a test's JVM</description>

  <dependencies>
    <dependency>
      <groupId>io.ubswitch</groupId>
      <artifactId>ubswitch-endpoint</artifactId>
    </dependency>
    <dependency>
      <groupId>io.ubswitch</groupId>
      <artifactId>ubswitch-forwarding-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- No flag but the one that users are told to give. -->
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>--enable-native-access=ALL-UNNAMED -XX:+UseSerialGC</argLine>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
