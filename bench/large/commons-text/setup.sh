#!/usr/bin/env bash
# Apache Commons Text 1.12.0, with a minimal pom.
set -euo pipefail
dependency() { echo "<dependency><groupId>$1</groupId><artifactId>$2</artifactId><version>$3</version><scope>${4:-test}</scope></dependency>"; }
plugin() { echo "<plugin><artifactId>maven-$1-plugin</artifactId><version>$2</version></plugin>"; }
cat > pom.xml <<POM
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>sample</groupId><artifactId>commons-text-sample</artifactId><version>1.12.0</version>
  <properties>
    <maven.compiler.release>8</maven.compiler.release>
    <project.build.sourceEncoding>ISO-8859-1</project.build.sourceEncoding>
  </properties>
  <dependencies>
    $(dependency org.apache.commons commons-lang3 3.14.0 compile)
    $(dependency org.junit.jupiter junit-jupiter 5.9.2)
    $(dependency org.assertj assertj-core 3.25.3)
    $(dependency org.mockito mockito-inline 4.11.0)
    $(dependency commons-io commons-io 2.16.1)
    $(dependency org.apache.commons commons-rng-simple 1.5)
  </dependencies>
  <build>
    <plugins>
      $(plugin resources 3.3.1) $(plugin compiler 3.13.0) $(plugin surefire 3.5.2)
      <plugin>
        <groupId>org.pitest</groupId><artifactId>pitest-maven</artifactId><version>1.30.2</version>
        <dependencies>$(dependency org.pitest pitest-junit5-plugin 1.2.3 compile)</dependencies>
        <configuration>
          <targetClasses><param>org.apache.commons.text.diff.*</param></targetClasses>
          <targetTests><param>org.apache.commons.text.*</param></targetTests>
          <threads>2</threads>
          <outputFormats><param>XML</param></outputFormats>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
POM
for part in main:sources test:test-sources; do
  mvn -B -q org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy -DoutputDirectory=. \
    "-Dartifact=org.apache.commons:commons-text:1.12.0:jar:${part#*:}"
  source=src/${part%:*}
  mkdir -p "$source/java"
  (cd "$source/java" && jar xf ../../../commons-text-*.jar && rm -r META-INF)
  rm commons-text-*.jar
  cp -R "$source/java" "$source/resources"
  find "$source/java" -type f ! -name '*.java' -delete
  find "$source/resources" -name '*.java' -delete
done
# Drop the benchmarks, and the tests that need the network or a script engine.
rm -r src/test/java/org/apache/commons/text/jmh
find src/test/java -name '*.java' -print0 |
  xargs -0 grep -lE 'StringLookupFactoryTest|InetAddress|UrlStringLookup\.|[Ss]cript(Engine|StringLookup|:)|urlStringLookup|dnsStringLookup' | xargs rm
mvn -B -q test -Dtest=WordUtilsTest
mvn -B -q org.pitest:pitest-maven:mutationCoverage -Dpit.dryRun=true
rm -rf target
