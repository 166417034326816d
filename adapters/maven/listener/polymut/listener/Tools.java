package polymut.listener;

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

/** Compiles polymut's own Java sources with the user's JDK, once. */
public final class Tools {
    private Tools() {}

    /** One folder of sources and resources. */
    public static Path sources(String part) {
        return Paths.get(System.getenv("POLYMUT_JAVA_SOURCES"), part);
    }

    /** The folder of a part's classes, as compiled against this class path. */
    public static Path compiled(String part, String variant, String classpath) throws IOException {
        Path classes = Paths.get(System.getenv("POLYMUT_JAVA_CLASSES"), part + variant);
        if (Files.isDirectory(classes)) {
            return classes;
        }
        Path draft = Files.createTempDirectory(classes.getParent(), "draft");
        List<String> arguments = new ArrayList<>(Arrays.asList("-proc:none", "-nowarn", "-XDstringConcat=inline"));
        arguments.addAll(Arrays.asList("-encoding", "UTF-8", "-cp", classpath, "-d", draft.toString()));
        Files.walkFileTree(sources(part), new SimpleFileVisitor<Path>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (file.toString().endsWith(".java")) {
                    arguments.add(file.toString());
                }
                return FileVisitResult.CONTINUE;
            }
        });
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        if (ToolProvider.getSystemJavaCompiler().run(null, errors, errors, arguments.toArray(new String[0])) != 0) {
            throw new IOException("polymut's " + part + " does not compile here: " + errors);
        }
        return Files.move(draft, classes);
    }
}
