package polymut.tools;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import javax.tools.ToolProvider;

/** Compiles polymut's own Java sources with the user's JDK, once. Valid on JDK 8, as Maven's listener must be. */
public final class Tools {
    private Tools() {}

    /** One folder of sources and resources. */
    public static Path sources(String part) {
        return Paths.get(System.getenv("POLYMUT_JAVA_SOURCES"), part);
    }

    /** The classes of the runtime, the compiler's server and the worker. */
    public static Path core() {
        return Paths.get(System.getenv("POLYMUT_JAVA_CLASSES"), "core");
    }

    /** The folder, with this name, of some parts' classes as compiled against this class path. */
    public static Path compiled(String name, String classpath, String... parts) throws IOException {
        Path classes = core().resolveSibling(name);
        if (Files.isDirectory(classes)) {
            return classes;
        }
        Path draft = Files.createTempDirectory(classes.getParent(), "draft");
        List<String> arguments = new ArrayList<>(Arrays.asList("-proc:none", "-nowarn", "-XDstringConcat=inline"));
        arguments.addAll(Arrays.asList("-encoding", "UTF-8", "-cp", classpath, "-d", draft.toString()));
        SimpleFileVisitor<Path> collector = new SimpleFileVisitor<Path>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (file.toString().endsWith(".java")) {
                    arguments.add(file.toString());
                }
                return FileVisitResult.CONTINUE;
            }
        };
        for (String part : parts) {
            Files.walkFileTree(sources(part), collector);
        }
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        if (ToolProvider.getSystemJavaCompiler().run(null, errors, errors, arguments.toArray(new String[0])) != 0) {
            throw new IOException("polymut's " + name + " does not compile here: " + errors);
        }
        return Files.move(draft, classes);
    }
}
