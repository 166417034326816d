package polymut.maven;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static polymut.listener.Reflect.call;
import static polymut.listener.Reflect.field;

import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleDescriptor.Provides;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import polymut.build.Suite;
import polymut.common.Fields;
import polymut.listener.Reflect;

/** Asks surefire what it would run and how, in place of letting it. */
final class Surefire {
    private static final String ORDERERS = ".order.default";
    private static final String BY_NAME =
            "junit.jupiter.testmethod.order.default=org.junit.jupiter.api.MethodOrderer$MethodName\n"
                    + "junit.jupiter.testclass.order.default=org.junit.jupiter.api.ClassOrderer$ClassName\n";

    private final Object mojo;
    private final Object project;
    private final Object execution;

    Surefire(Object mojo, Object project, Object execution) {
        this.mojo = mojo;
        this.project = project;
        this.execution = execution;
    }

    /** A worker's settings, or none when this execution runs no test. */
    Optional<Fields> read() throws IOException {
        if (Reflect.<Boolean>call(mojo, "isSkipExecution")) {
            return Optional.empty();
        }
        call(mojo, "setSkipTests", true);
        call(mojo, "setProperties", field(mojo, "properties", new Properties()));
        call(mojo, "setupStuff");
        List<File> suiteFiles =
                setting("test").isEmpty() ? List.of(field(mojo, "suiteXmlFiles", new File[0])) : List.of();
        List<String> classes = suiteFiles.isEmpty() ? classes() : List.of();
        if (classes.isEmpty() && suiteFiles.isEmpty()) {
            return Optional.empty();
        }
        refuseUnsupported();
        Provider provider = new Provider(mojo);
        List<String> classpath = provider.classpath;
        String framework = provider.framework;
        boolean isPlatform = "platform".equals(framework);
        boolean isTestNg = "testng".equals(framework);
        refuse(!suiteFiles.isEmpty() && (!isTestNg || provider.isUnified), "surefire does not read its suite files");
        String plainNames = isTestNg ? "[\\w.$,\\s-]*" : "[\\w.$,\\s]*";
        String groups = setting("groups") + "," + setting("excludedGroups");
        refuse(
                !isPlatform && (!groups.matches(plainNames) || groups.matches("(?s).*\\b(AND|OR|NOT)\\b.*")),
                "its groups are an expression");
        refuse(provider.isMixed && groups.length() > 1, "its groups are both tags and categories");

        declareServices(classpath);
        String name = call(project, "getId") + "@" + call(execution, "getExecutionId");
        Fields suite = new Fields()
                .with("name", name.replace(' ', '-'))
                .with(
                        "forks",
                        isolates() && !classes.isEmpty()
                                ? classes.stream().map(List::of).collect(Collectors.toList())
                                : List.of(classes))
                .with("exitFails", true)
                .with("reruns", reruns(framework))
                .with("testng", isTestNg ? TestNgOptions.read(mojo, suiteFiles) : null)
                .with("dir", field(mojo, "workingDirectory", Reflect.<File>call(project, "getBasedir")))
                .with("argLine", argLine())
                .with("env", environment())
                .with("properties", properties(classpath))
                .with("configuration", configuration(provider))
                .with("groups", list("groups"))
                .with("excludedGroups", list("excludedGroups"))
                .with("engines", List.of(field(mojo, "includeJUnit5Engines", new String[0])))
                .with("excludedEngines", List.of(field(mojo, "excludeJUnit5Engines", new String[0])))
                .with("testRoots", call(project, "getTestCompileSourceRoots"));
        return Optional.of(Suite.complete(suite, framework, provider.wholeClasspath()));
    }

    /** From 3.6, a run order is also Jupiter's, unless the project gives that one. */
    private String configuration(Provider provider) throws IOException {
        String given = field(mojo, "properties", new Properties()).getProperty("configurationParameters", "");
        String order = setting("runOrder");
        if (!provider.isUnified || !"platform".equals(provider.framework) || !order.endsWith("alphabetical")) {
            return given;
        }
        boolean hasOwn = (argLine() + properties(provider.classpath)).contains(ORDERERS);
        for (String entry : provider.classpath) {
            Path file = Path.of(entry, "junit-platform.properties");
            hasOwn |= Files.isRegularFile(file)
                    && Files.readString(file, ISO_8859_1).contains(ORDERERS);
        }
        refuse(hasOwn || !"alphabetical".equals(order), "surefire orders its test methods");
        return BY_NAME + given;
    }

    private int reruns(String framework) {
        int count = field(mojo, "rerunFailingTestsCount", 0);
        refuse(count > 0 && field(mojo, "failOnFlakeCount", 0) > 0, "surefire counts flaky tests");
        refuse(count > 0 && "testng".equals(framework), "surefire is told to run TestNG's failures again");
        boolean isTooOld = Reflect.<String>call(execution, "getVersion").matches("2\\..*|3\\.0\\.0-M[123]");
        return "platform".equals(framework) && isTooOld ? 0 : count;
    }

    /** On the class path, a module's `provides` is not read, so it is written out as the file that is. */
    private void declareServices(List<String> classpath) throws IOException {
        String main = call(call(project, "getBuild"), "getOutputDirectory");
        if (!field(mojo, "useModulePath", true) || !new File(main, "module-info.class").isFile()) {
            return;
        }
        for (String entry : classpath) {
            Path descriptor = Path.of(entry, "module-info.class");
            if (Files.isRegularFile(descriptor)) {
                for (Provides service : ModuleDescriptor.read(ByteBuffer.wrap(Files.readAllBytes(descriptor)))
                        .provides()) {
                    Path folder = Files.createDirectories(Path.of(entry, "META-INF/services"));
                    Files.write(folder.resolve(service.service()), service.providers());
                }
            }
        }
    }

    private List<String> classes() {
        List<String> classes = new ArrayList<>(field(call(mojo, "scanForTestClasses"), "classes", List.<String>of()));
        if ("alphabetical".equals(setting("runOrder"))) {
            classes.sort(Comparator.naturalOrder());
        } else if ("reversealphabetical".equals(setting("runOrder"))) {
            classes.sort(Comparator.reverseOrder());
        }
        return classes;
    }

    private void refuseUnsupported() {
        refuse(
                field(mojo, "toolchain", null) != null || !setting("jvm").isEmpty(),
                "its tests run on another JDK than Maven");
        refuse(field(mojo, "testFailureIgnore", false), "surefire is told to ignore failures");
        refuse(setting("test").contains("#"), "surefire is told to run single methods");
        refuse(
                field(mojo, "includes", List.of()).toString().contains("#")
                        || field(mojo, "excludes", List.of()).toString().contains("#"),
                "surefire's patterns name single methods");
    }

    static void refuse(boolean isUnsupported, String why) {
        if (isUnsupported) {
            throw new IllegalStateException(why);
        }
    }

    private String setting(String name) {
        return field(mojo, name, "").strip();
    }

    private List<String> list(String name) {
        return Stream.of(setting(name).split(","))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .collect(Collectors.toList());
    }

    private boolean isolates() {
        return !field(mojo, "reuseForks", true) || setting("forkMode").matches("always|pertest");
    }

    private String argLine() {
        String line = setting("argLine");
        Properties late = call(project, "getProperties");
        for (String key : late.stringPropertyNames()) {
            line = line.replace("@{" + key + "}", late.getProperty(key));
        }
        return (field(mojo, "enableAssertions", true) ? "-ea " : "") + numbered(line);
    }

    private Map<String, String> environment() {
        Map<String, String> variables = new TreeMap<>();
        for (String name : field(mojo, "excludedEnvironmentVariables", new String[0])) {
            variables.put(name, null);
        }
        field(mojo, "environmentVariables", Map.<String, String>of())
                .forEach((name, value) -> variables.put(name, value == null ? "" : numbered(value)));
        return variables;
    }

    private Map<String, String> properties(List<String> classpath) {
        Map<String, String> properties = new TreeMap<>();
        Reflect.<Properties>call(mojo, "setupProperties")
                .forEach((key, value) -> properties.put(key.toString(), numbered(value.toString())));
        properties.put("java.class.path", String.join(File.pathSeparator, classpath));
        properties.put("surefire.test.class.path", properties.get("java.class.path"));
        return properties;
    }

    private static String numbered(String text) {
        return text.replace("${surefire.forkNumber}", "1").replace("${surefire.threadNumber}", "1");
    }
}
