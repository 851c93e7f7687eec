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

  <artifactId>ubswitch-endpoint</artifactId>
  <description>The endpoint library: transport, transactions, Jetties</description>

  <dependencies>
    <dependency>
      <groupId>io.ubswitch</groupId>
      <artifactId>ubswitch-management-agent</artifactId>
    </dependency>
    <dependency>
      <groupId>io.ubswitch</groupId>
      <artifactId>ubswitch-ports</artifactId>
    </dependency>
    <dependency>
      <groupId>io.ubswitch</groupId>
      <artifactId>ubswitch-forwarding-core</artifactId>
      <scope>test</scope>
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
        <!-- The test of memory use looks into the JDK's collections. -->
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>"@${ubswitch.home}/bin/lib/common.args" --add-opens=java.base/java.util=ALL-UNNAMED -XX:+UseSerialGC</argLine>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
