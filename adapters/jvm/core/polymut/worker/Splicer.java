package polymut.worker;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import polymut.common.Javac;
import polymut.common.Json;

/** Compiles a spliced file, and the files that copy its constants, over the woven classes. Children see them too. */
final class Splicer {
    private final Json project;
    private final Map<Integer, Javac> compilers = new HashMap<>();
    /** What the class files held before the splice that is in place; null for one that it added. */
    private final Map<Path, byte[]> replaced = new HashMap<>();
    /** The latest splice and its classes, since the same one comes again after each control run. */
    private final Map<Path, byte[]> made = new HashMap<>();

    private List<String> latest;

    Splicer(Json project) {
        this.project = project;
    }

    /** Puts in a splice, if there is one, until {@link #restore}. Returns the compiler's error, or null. */
    String apply(Json splice) throws IOException {
        if (splice.isNull()) {
            return null;
        }
        List<String> wanted =
                List.of(splice.get("path").text(), splice.get("text").text());
        if (wanted.equals(latest)) {
            write(Map.copyOf(made));
            return null;
        }
        made.clear();
        String error = compile(Path.of(wanted.get(0)), wanted.get(1));
        latest = error == null ? wanted : null;
        return error;
    }

    private String compile(Path spliced, String text) throws IOException {
        List<Json> compilations = project.get("compilations").list();
        Set<String> changed = new TreeSet<>();
        boolean isCompiled = false;
        for (int index = 0; index < compilations.size(); index++) {
            Json compilation = compilations.get(index);
            Map<Path, String> texts = new LinkedHashMap<>();
            if (compilation.get("roots").texts().stream().anyMatch(spliced::startsWith)) {
                texts.put(spliced, text);
                isCompiled = true;
            }
            int done = 0;
            for (addUsers(compilation, changed, texts); texts.size() > done; addUsers(compilation, changed, texts)) {
                done = texts.size();
                Javac.Job job = compiler(index, compilation).start(texts, false);
                Map<Path, byte[]> classes = new HashMap<>();
                job.generate()
                        .forEach((name, bytes) ->
                                classes.put(Path.of(compilation.get("output").text(), name), bytes));
                if (!job.errors.isEmpty()) {
                    return job.errors.get(0).getMessage(Locale.ROOT);
                }
                write(classes);
                addChanged(classes, changed);
            }
        }
        if (!isCompiled) {
            throw new IllegalStateException("the build does not compile " + spliced);
        }
        return null;
    }

    private Javac compiler(int index, Json compilation) throws IOException {
        if (!compilers.containsKey(index)) {
            compilers.put(
                    index,
                    new Javac(compilation, Path.of(project.get("core").text()), Path.of(System.getenv("TMPDIR"))));
        }
        return compilers.get(index);
    }

    private void addChanged(Map<Path, byte[]> classes, Set<String> changed) throws IOException {
        for (Map.Entry<Path, byte[]> entry : classes.entrySet()) {
            byte[] before = replaced.get(entry.getKey());
            Map<String, Object> now = Constants.of(entry.getValue());
            (before == null ? Map.<String, Object>of() : Constants.of(before)).forEach((name, value) -> {
                if (!value.equals(now.get(name))) {
                    changed.add(name);
                }
            });
        }
    }

    /** Adds the compiled files that hold one of these names. */
    private static void addUsers(Json compilation, Set<String> names, Map<Path, String> texts) throws IOException {
        if (names.isEmpty()) {
            return;
        }
        Pattern use = Pattern.compile("(?<![\\w$])(\\Q" + String.join("\\E|\\Q", names) + "\\E)(?![\\w$])");
        Json encoding = compilation.get("encoding");
        Charset charset = encoding.isNull() ? Charset.defaultCharset() : Charset.forName(encoding.text());
        for (String root : compilation.get("roots").texts()) {
            try (Stream<Path> all = Files.isDirectory(Path.of(root)) ? Files.walk(Path.of(root)) : Stream.empty()) {
                for (Path file : (Iterable<Path>) all::iterator) {
                    String name = Path.of(root).relativize(file).toString().replaceFirst("\\.java$", ".class");
                    if (name.endsWith(".class")
                            && Files.exists(Path.of(compilation.get("output").text(), name))) {
                        String text = new String(Files.readAllBytes(file), charset);
                        if (names.stream().anyMatch(text::contains)
                                && use.matcher(text).find()) {
                            texts.putIfAbsent(file, text);
                        }
                    }
                }
            }
        }
    }

    private void write(Map<Path, byte[]> classes) throws IOException {
        for (Map.Entry<Path, byte[]> entry : classes.entrySet()) {
            Path file = entry.getKey();
            if (!replaced.containsKey(file)) {
                replaced.put(file, Files.exists(file) ? Files.readAllBytes(file) : null);
            }
            Files.createDirectories(file.getParent());
            Files.write(file, entry.getValue());
        }
        made.putAll(classes);
    }

    void restore() throws IOException {
        for (Map.Entry<Path, byte[]> entry : replaced.entrySet()) {
            if (entry.getValue() == null) {
                Files.deleteIfExists(entry.getKey());
            } else {
                Files.write(entry.getKey(), entry.getValue());
            }
        }
        replaced.clear();
    }
}
