package polymut.build;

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
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Pattern;
import polymut.common.Fields;
import polymut.listener.Reflect;
import polymut.listener.Tools;

/** Asks surefire what it would run and how, in place of letting it. */
final class Surefire {
    /** Test frameworks, which a worker loads once. Every other library is loaded again with the project. */
    private static final Pattern FRAMEWORK = Pattern.compile(".*/(junit|org/junit|org/opentest4j|org/apiguardian"
            + "|org/hamcrest|net/bytebuddy|org/objenesis|org/assertj/assertj-core"
            + "|org/mockito/mockito-(core|inline|all|junit-jupiter))/.*\\.jar");

    private final Object mojo;
    private final Object project;

    Surefire(Object mojo, Object project) {
        this.mojo = mojo;
        this.project = project;
    }

    /** A worker's settings, or null when this execution runs no test. */
    Map<String, Object> read(String name, Path core) throws IOException {
        if (Reflect.<Boolean>call(mojo, "isSkipExecution")) {
            return null;
        }
        call(mojo, "setSkipTests", true);
        call(mojo, "setupStuff");
        List<String> classes = classes();
        if (classes.isEmpty()) {
            return null;
        }
        refuseUnsupported();
        Object dependencies = call(mojo, "generateTestClasspath");
        boolean isWrapped = Reflect.method(dependencies, "toClasspath", 0) != null;
        List<String> classpath = call(isWrapped ? call(dependencies, "toClasspath") : dependencies, "getClassPath");
        List<Object> providers = Reflect.method(mojo, "createProviders", 0) == null
                ? call(mojo, "createProviders", dependencies)
                : call(mojo, "createProviders");
        String provider = call(providers.get(0), "getProviderName");
        boolean isPlatform = provider.endsWith(".JUnitPlatformProvider");
        refuse(
                providers.size() > 1 || !isPlatform && !provider.matches(".*\\.JUnit(4|Core)Provider"),
                "surefire uses " + provider);
        refuse(
                !isPlatform && !(setting("groups") + setting("excludedGroups")).matches("[\\w.$,\\s]*"),
                "its groups are an expression");

        declareServices(classpath);
        List<String> all = new ArrayList<>(classpath);
        if (isPlatform) {
            for (Object artifact : Reflect.<Collection<Object>>call(providers.get(0), "getProviderClasspath")) {
                File jar = call(artifact, "getFile");
                if (!"org.apache.maven.surefire".equals(call(artifact, "getGroupId"))) {
                    all.add(jar.toString());
                }
            }
        }
        List<String> own = new ArrayList<>(all);
        own.removeIf(entry -> FRAMEWORK.matcher(entry).matches());
        all.addAll(drivers(isPlatform, all, core));
        all.add(core.toString());
        return new Fields()
                .with("name", name)
                .with("classes", classes)
                .with("isolates", isolates())
                .with("classpath", all)
                .with("reloaded", own)
                .with("driver", isPlatform ? "polymut.platform.PlatformDriver" : "polymut.junit4.JUnit4Driver")
                .with("dir", field(mojo, "workingDirectory", Reflect.<File>call(project, "getBasedir")))
                .with("argLine", argLine())
                .with("env", environment())
                .with("properties", properties(classpath))
                .with(
                        "configuration",
                        field(mojo, "properties", new Properties()).getProperty("configurationParameters", ""))
                .with("groups", setting("groups"))
                .with("excludedGroups", setting("excludedGroups"))
                .with("engines", List.of(field(mojo, "includeJUnit5Engines", new String[0])))
                .with("excludedEngines", List.of(field(mojo, "excludeJUnit5Engines", new String[0])))
                .with("testRoots", call(project, "getTestCompileSourceRoots"));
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

    private static void refuse(boolean isUnsupported, String why) {
        if (isUnsupported) {
            throw new IllegalStateException(why);
        }
    }

    private String setting(String name) {
        return field(mojo, name, "").strip();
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

    /** Compiles what drives this project's version of JUnit, and returns its class path. */
    private static synchronized List<String> drivers(boolean isPlatform, List<String> classpath, Path core)
            throws IOException {
        List<String> jars = new ArrayList<>(classpath);
        jars.removeIf(entry -> !FRAMEWORK.matcher(entry).matches());
        String variant = "-" + Integer.toHexString(jars.hashCode());
        boolean hasJupiter = isPlatform && jars.toString().contains("junit-jupiter-api");
        jars.add(core.toString());
        List<String> entries = new ArrayList<>();
        for (String part : hasJupiter ? List.of("platform", "jupiter") : List.of(isPlatform ? "platform" : "junit4")) {
            entries.add(Tools.compiled(part, variant, String.join(File.pathSeparator, jars))
                    .toString());
            entries.add(Tools.sources(part).toString());
        }
        return entries;
    }
}
