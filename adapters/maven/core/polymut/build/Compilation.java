package polymut.build;

import static polymut.listener.Reflect.call;
import static polymut.listener.Reflect.field;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import polymut.common.Fields;
import polymut.listener.Reflect;

/** One execution of maven-compiler-plugin, as javac's options. A module's path becomes its class path. */
final class Compilation {
    private static final Set<String> MODULE_OPTIONS =
            Set.of("--add-reads", "--add-opens", "--patch-module", "--module-version", "--module-path");

    final Path output;
    final boolean isMain;
    final Map<String, Object> settings;
    private final List<String> roots;
    private final Collection<String> includes;
    private final Collection<String> excludes;
    private final List<String> options = new ArrayList<>();
    private final List<String> lints = new ArrayList<>();
    private boolean failsOnWarning;
    private Map<Path, Object> classTimes = Map.of();

    /** Reads the mojo before it runs, since running adds to its arguments. */
    Compilation(Object mojo, Object project, boolean isMain) {
        if (!"javac".equals(field(mojo, "compilerId", "javac"))
                || field(mojo, "executable", null) != null
                || call(mojo, "getToolchain") != null) {
            throw new IllegalStateException("it is not compiled by the javac of Maven's own JDK");
        }
        this.isMain = isMain;
        output = Reflect.<File>call(mojo, "getOutputDirectory").toPath();
        roots = List.copyOf(Reflect.<List<String>>call(mojo, "getCompileSourceRoots"));
        includes = patterns(mojo, isMain ? "includes" : "testIncludes");
        excludes = patterns(mojo, isMain ? "excludes" : "testExcludes");
        readLevel(mojo);
        readSwitches(mojo);
        readArguments(mojo);
        boolean hasProcessorPath = field(mojo, "annotationProcessorPaths", null) != null;
        settings = new Fields()
                .with("output", output)
                .with("isMain", isMain)
                .with("roots", roots)
                .with("encoding", field(mojo, "encoding", null))
                .with("classpath", call(project, isMain ? "getCompileClasspathElements" : "getTestClasspathElements"))
                .with("processorPath", hasProcessorPath ? call(mojo, "resolveProcessorPathEntries") : null)
                .with("options", options)
                .with("lints", lints)
                .with("failsOnWarning", failsOnWarning);
    }

    /** A pattern that is an undefined property is null. */
    private static List<String> patterns(Object mojo, String name) {
        List<String> patterns = new ArrayList<>(field(mojo, name, (Collection<String>) Set.<String>of()));
        patterns.removeIf(Objects::isNull);
        return patterns;
    }

    private void readLevel(Object mojo) {
        String release = Reflect.method(mojo, "getRelease", 0) == null ? null : call(mojo, "getRelease");
        if (release == null || release.isEmpty()) {
            options.addAll(List.of("-source", call(mojo, "getSource"), "-target", call(mojo, "getTarget")));
        } else {
            options.addAll(List.of("--release", release));
        }
    }

    private void readSwitches(Object mojo) {
        String level = field(mojo, "debuglevel", "");
        addIf(field(mojo, "debug", false), level.isEmpty() ? "-g" : "-g:" + level, options);
        addIf(field(mojo, "parameters", false), "-parameters", options);
        addIf(field(mojo, "enablePreview", false), "--enable-preview", options);
        if (!field(mojo, "proc", "").isEmpty()) {
            options.add("-proc:" + field(mojo, "proc", ""));
        }
        String[] processors = field(mojo, "annotationProcessors", new String[0]);
        if (processors.length > 0) {
            options.addAll(List.of("-processor", String.join(",", processors)));
        }
        addIf(!field(mojo, "showWarnings", true), "-nowarn", lints);
        addIf(field(mojo, "showDeprecation", false), "-deprecation", lints);
        failsOnWarning = field(mojo, "failOnWarning", false);
    }

    private static void addIf(boolean isWanted, String flag, List<String> words) {
        if (isWanted) {
            words.add(flag);
        }
    }

    private void readArguments(Object mojo) {
        List<String> words = new ArrayList<>(field(mojo, "compilerArgs", List.<String>of()));
        words.add(call(mojo, "getCompilerArgument"));
        Map<String, String> pairs =
                Reflect.method(mojo, "getCompilerArguments", 0) == null ? null : call(mojo, "getCompilerArguments");
        (pairs == null ? Map.<String, String>of() : pairs).forEach((key, value) -> {
            String option = key.startsWith("-") ? key : "-" + key;
            boolean isJoined = option.startsWith("-A") && value != null;
            words.add(isJoined ? option + "=" + value : option);
            words.add(isJoined ? null : value);
        });
        words.removeIf(word -> word == null || word.isBlank() || word.startsWith("-J"));
        for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
            String word = rest.next().strip();
            if (MODULE_OPTIONS.contains(word)) {
                rest.next();
            } else if ("-Werror".equals(word)) {
                failsOnWarning = true;
            } else if (word.matches("(?s)-Xlint.*|-Xdoclint.*|-Xplugin.*|-deprecation|-nowarn")) {
                lints.add(word);
            } else if (!MODULE_OPTIONS.contains(word.split("=")[0])) {
                options.add(word.replaceFirst("^((--add-exports=)?[\\w.]+/[\\w.]+)=.*", "$1=ALL-UNNAMED"));
            }
        }
    }

    /** Whether a mutant that is valid Java can still fail the build. */
    boolean isStrict() {
        return failsOnWarning || lints.stream().anyMatch(lint -> lint.startsWith("-Xplugin"));
    }

    boolean compiles(Path file) {
        return roots.stream()
                .map(Path::of)
                .filter(file::startsWith)
                .map(root -> root.relativize(file))
                .anyMatch(name -> (includes.isEmpty() || matches(includes, name)) && !matches(excludes, name));
    }

    private static boolean matches(Collection<String> patterns, Path name) {
        return patterns.stream()
                .map(pattern -> pattern.replaceFirst("/$", "/**").replace("**/", "{**/,}"))
                .anyMatch(glob ->
                        FileSystems.getDefault().getPathMatcher("glob:" + glob).matches(name));
    }

    /** Notes the class files as the compiler left them. */
    void noteClasses() throws IOException {
        classTimes = new TreeMap<>();
        if (Files.isDirectory(output)) {
            try (Stream<Path> all = Files.walk(output)) {
                for (Path file : (Iterable<Path>) all::iterator) {
                    if (file.toString().endsWith(".class") && !file.endsWith("module-info.class")) {
                        classTimes.put(file, Files.getLastModifiedTime(file));
                    }
                }
            }
        }
    }

    /** Whether a later plugin has changed one, which it would not do to the woven classes. */
    boolean isRewritten() throws IOException {
        for (Map.Entry<Path, Object> entry : classTimes.entrySet()) {
            if (!Files.exists(entry.getKey())
                    || !Files.getLastModifiedTime(entry.getKey()).equals(entry.getValue())) {
                return true;
            }
        }
        return false;
    }
}
