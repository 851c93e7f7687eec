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

  <artifactId>ubswitch-examples</artifactId>
  <description>Small programs that show the API</description>

  <dependencies>
    <dependency>
      <groupId>io.ubswitch</groupId>
      <artifactId>ubswitch-testkit</artifactId>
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
