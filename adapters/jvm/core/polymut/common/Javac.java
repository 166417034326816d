package polymut.common;

import com.sun.source.util.JavacTask;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.tools.Diagnostic;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Compiles some of a module's files in memory, as its build would, against the classes that it made of the rest. */
public final class Javac {
    /** Reports every error in one pass. */
    private static final List<String> OPTIONS =
            List.of("-implicit:none", "-Xmaxerrs", "1000000", "-Xmaxwarns", "1000000", "-XDshould-stop.ifError=FLOW");

    private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    private final StandardJavaFileManager files = compiler.getStandardFileManager(null, Locale.ROOT, null);
    private final Json settings;
    private ClassLoader processors;

    /** {@code settings} are one compilation's. {@code runtime} is the folder that holds the switches' class. */
    public Javac(Json settings, Path runtime, Path temp) throws IOException {
        this.settings = settings;
        List<File> classpath = asFiles(settings.get("classpath").texts());
        classpath.add(runtime.toFile());
        files.setLocation(StandardLocation.CLASS_PATH, classpath);
        files.setLocation(StandardLocation.SOURCE_PATH, List.of());
        if (!settings.get("processorPath").isNull()) {
            files.setLocation(
                    StandardLocation.ANNOTATION_PROCESSOR_PATH,
                    asFiles(settings.get("processorPath").texts()));
        }
        List<File> generated = List.of(Files.createTempDirectory(temp, "javac").toFile());
        files.setLocation(StandardLocation.SOURCE_OUTPUT, generated);
        files.setLocation(StandardLocation.CLASS_OUTPUT, generated);
    }

    private static List<File> asFiles(List<String> paths) {
        List<File> all = new ArrayList<>();
        for (String path : paths) {
            all.add(new File(path));
        }
        return all;
    }

    /** With {@code isStrict}, whatever would fail the user's build is an error: lints and plugins too. */
    public Job start(Map<Path, String> texts, boolean isStrict) {
        List<String> options = new ArrayList<>(OPTIONS);
        options.addAll(settings.get("options").texts());
        options.addAll(isStrict ? settings.get("lints").texts() : List.of("-nowarn", "-Xlint:none"));
        return new Job(
                texts, options, isStrict && settings.get("failsOnWarning").flag());
    }

    /** One run of the compiler. */
    public final class Job {
        public final JavacTask task;
        public final List<Diagnostic<? extends JavaFileObject>> errors = new ArrayList<>();
        private final Map<String, ByteArrayOutputStream> classes = new LinkedHashMap<>();

        private Job(Map<Path, String> texts, List<String> options, boolean failsOnWarning) {
            List<JavaFileObject> sources = new ArrayList<>();
            texts.forEach((path, text) -> sources.add(new Source(path, text)));
            task = (JavacTask) compiler.getTask(
                    Writer.nullWriter(),
                    new InMemory(classes),
                    found -> {
                        boolean isLint = found.getKind() != Diagnostic.Kind.NOTE && found.getSource() != null;
                        if (found.getKind() == Diagnostic.Kind.ERROR || failsOnWarning && isLint) {
                            errors.add(found);
                        }
                    },
                    options,
                    null,
                    sources);
        }

        /** The class files, by their paths in an output folder. */
        public Map<String, byte[]> generate() throws IOException {
            task.generate();
            Map<String, byte[]> made = new LinkedHashMap<>();
            classes.forEach((name, bytes) -> made.put(name.replace('.', '/') + ".class", bytes.toByteArray()));
            return made;
        }
    }

    /** The file that the compiler means, or null. */
    public static Path pathOf(JavaFileObject file) {
        return file == null || !"file".equals(file.toUri().getScheme()) ? null : Path.of(file.toUri());
    }

    private static final class Source extends SimpleJavaFileObject {
        private final String text;

        Source(Path path, String text) {
            super(path.toUri(), Kind.SOURCE);
            this.text = text;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }
    }

    private final class InMemory extends ForwardingJavaFileManager<JavaFileManager> {
        private final Map<String, ByteArrayOutputStream> classes;

        InMemory(Map<String, ByteArrayOutputStream> classes) {
            super(files);
            this.classes = classes;
        }

        @Override
        public JavaFileObject getJavaFileForOutput(
                Location location, String name, JavaFileObject.Kind kind, FileObject sibling) throws IOException {
            if (kind != JavaFileObject.Kind.CLASS) {
                return super.getJavaFileForOutput(location, name, kind, sibling);
            }
            URI place = Path.of("/", name.replace('.', '/') + kind.extension).toUri();
            return new SimpleJavaFileObject(place, kind) {
                @Override
                public OutputStream openOutputStream() {
                    classes.put(name, new ByteArrayOutputStream());
                    return classes.get(name);
                }
            };
        }

        /** Loading annotation processors takes longer than running them, so the loader is kept from closing. */
        @Override
        public ClassLoader getClassLoader(Location location) {
            if (processors == null) {
                processors = new ClassLoader(super.getClassLoader(location)) {};
            }
            return processors;
        }
    }
}
