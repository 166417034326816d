package polymut.build;

import com.sun.source.tree.CompilationUnitTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;
import polymut.common.Fields;
import polymut.common.Javac;
import polymut.common.Json;

/** The compiler's answers about the files of one compilation. */
final class Module {
    private final Compilation compilation;
    private final Javac javac;
    private final Map<Path, Outline> outlines = new HashMap<>();

    Module(Compilation compilation, Path runtime, Path temp) throws IOException {
        this.compilation = compilation;
        javac = new Javac(Json.parse(Json.write(compilation.settings)), runtime, temp);
    }

    private static Map<Path, String> texts(List<Json> files) {
        Map<Path, String> texts = new LinkedHashMap<>();
        files.forEach(file ->
                texts.put(Path.of(file.get("path").text()), file.get("text").text()));
        return texts;
    }

    /** The tags of each file's spans. */
    List<Object> facts(List<Json> files, boolean withTypes) throws IOException {
        Map<Path, String> texts = texts(files);
        Javac.Job job = javac.start(texts, false);
        Iterable<? extends CompilationUnitTree> trees = job.task.parse();
        job.task.analyze();
        if (!job.errors.isEmpty()) {
            throw new IllegalStateException("javac needs more than the build's settings: " + job.errors.get(0));
        }
        List<Object> answers = new ArrayList<>();
        for (CompilationUnitTree tree : trees) {
            Path path = Javac.pathOf(tree.getSourceFile());
            Analysed file = new Analysed(job.task, tree, texts.get(path));
            outlines.put(path, new Outline(file));
            new Hosts(file).scan(tree, null);
            new Hazards(file).scan(tree, null);
            if (withTypes) {
                new TypeFacts(file).scan(tree, null);
            }
            answers.add(new Fields()
                    .with("path", path)
                    .with("tags", file.tags)
                    .with("strict", compilation.isStrict())
                    .with("encoding", compilation.settings.get("encoding")));
        }
        return answers;
    }

    /** The splices that do not compile. */
    List<Object> check(List<Json> splices) throws IOException {
        return new SpliceCheck(javac, outlines, compilation.isStrict()).failures(splices);
    }

    /** Returns the errors of woven files. With none, classes go to the output folder's path below {@code into}. */
    List<Object> compile(List<Json> files, Path into) throws IOException {
        Map<Path, String> texts = texts(files);
        Javac.Job job = javac.start(texts, false);
        Iterable<? extends CompilationUnitTree> trees = job.task.parse();
        List<Object> errors = new ArrayList<>();
        if (job.errors.isEmpty()) {
            job.task.analyze();
            for (CompilationUnitTree tree : trees) {
                Path path = Javac.pathOf(tree.getSourceFile());
                Analysed file = new Analysed(job.task, tree, texts.get(path));
                for (int at : ArmTypes.misfits(file)) {
                    errors.add(new Fields()
                            .with("path", path)
                            .with("at", file.offsets.toBytes(at))
                            .with("code", "arm.type")
                            .with("message", ""));
                }
            }
        }
        Map<String, byte[]> classes = job.errors.isEmpty() && errors.isEmpty() ? job.generate() : Map.of();
        Map<Path, Offsets> offsets = new HashMap<>();
        for (Diagnostic<? extends JavaFileObject> error : job.errors) {
            Path path = Javac.pathOf(error.getSource());
            boolean isPlaced = path != null && texts.containsKey(path) && error.getPosition() >= 0;
            int at = isPlaced
                    ? offsets.computeIfAbsent(path, same -> new Offsets(texts.get(same)))
                            .toBytes((int) error.getPosition())
                    : 0;
            errors.add(new Fields()
                    .with("path", isPlaced ? path : null)
                    .with("at", at)
                    .with("code", error.getCode())
                    .with("message", error.getMessage(Locale.ROOT)));
        }
        if (errors.isEmpty()) {
            for (Map.Entry<String, byte[]> made : classes.entrySet()) {
                Path file = Path.of(into.toString(), compilation.output.toString(), made.getKey());
                Files.createDirectories(file.getParent());
                Files.write(file, made.getValue());
            }
        }
        return errors;
    }
}
