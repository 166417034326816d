package polymut.maven;

import static polymut.listener.Reflect.call;
import static polymut.listener.Reflect.field;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import polymut.build.Compilation;
import polymut.common.Fields;
import polymut.listener.Reflect;

/** One execution of maven-compiler-plugin, as javac's options. */
final class CompilerMojo {
    final Compilation compilation;
    final boolean isMain;
    private final List<String> roots;
    private final Collection<String> includes;
    private final Collection<String> excludes;
    private final List<String> options = new ArrayList<>();
    private Map<Path, Long> classTimes = Map.of();

    /** Reads the mojo before it runs, since running adds to its arguments. */
    CompilerMojo(Object mojo, Object project, boolean isMain) {
        if (!"javac".equals(field(mojo, "compilerId", "javac"))
                || field(mojo, "executable", null) != null
                || call(mojo, "getToolchain") != null) {
            throw new IllegalStateException("it is not compiled by the javac of Maven's own JDK");
        }
        this.isMain = isMain;
        roots = List.copyOf(Reflect.<List<String>>call(mojo, "getCompileSourceRoots"));
        includes = patterns(mojo, isMain ? "includes" : "testIncludes");
        excludes = patterns(mojo, isMain ? "excludes" : "testExcludes");
        readLevel(mojo);
        readSwitches(mojo);
        readArguments(mojo);
        boolean hasProcessorPath = field(mojo, "annotationProcessorPaths", null) != null;
        Fields settings = new Fields()
                .with("output", Reflect.<File>call(mojo, "getOutputDirectory"))
                .with("isMain", isMain)
                .with("roots", roots)
                .with("encoding", field(mojo, "encoding", null))
                .with("classpath", call(project, isMain ? "getCompileClasspathElements" : "getTestClasspathElements"))
                .with("processorPath", hasProcessorPath ? call(mojo, "resolveProcessorPathEntries") : null);
        compilation = new Compilation(settings, options, this::compiles);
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
        addIf(field(mojo, "debug", false), level.isEmpty() ? "-g" : "-g:" + level);
        addIf(field(mojo, "parameters", false), "-parameters");
        addIf(field(mojo, "enablePreview", false), "--enable-preview");
        if (!field(mojo, "proc", "").isEmpty()) {
            options.add("-proc:" + field(mojo, "proc", ""));
        }
        String[] processors = field(mojo, "annotationProcessors", new String[0]);
        if (processors.length > 0) {
            options.addAll(List.of("-processor", String.join(",", processors)));
        }
        addIf(!field(mojo, "showWarnings", true), "-nowarn");
        addIf(field(mojo, "showDeprecation", false), "-deprecation");
        addIf(field(mojo, "failOnWarning", false), "-Werror");
    }

    private void addIf(boolean isWanted, String flag) {
        if (isWanted) {
            options.add(flag);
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
        options.addAll(words);
    }

    private boolean compiles(Path file) {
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
        if (Files.isDirectory(compilation.output)) {
            try (Stream<Path> all = Files.walk(compilation.output)) {
                for (Path file : (Iterable<Path>) all::iterator) {
                    if (file.toString().endsWith(".class") && !file.endsWith("module-info.class")) {
                        classTimes.put(file, file.toFile().lastModified());
                    }
                }
            }
        }
    }

    /** Whether a later plugin has changed one, which it would not do to the woven classes. */
    boolean isRewritten() {
        return classTimes.entrySet().stream()
                .anyMatch(entry -> entry.getKey().toFile().lastModified() != entry.getValue());
    }
}
